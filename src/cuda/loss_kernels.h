#pragma once

// The core's losses with their gradients. A thread has one sample.

#include <cmath>

#include "core/loss.h"
#include "cuda/frame.h"

namespace tfgatenet::cuda {

struct Losses {
  LossKind kind = LossKind::binary;
  int members = 0;
  const Index* sizes = nullptr;
  const int* rows = nullptr;  // Members by samples, as numbered from each member's `first_rows`.
  const Index* first_rows = nullptr;
  Values outcomes;  // Members by target and weight by rows. For Cox, the target is the rank of the time.
  const float* head_weights = nullptr;
  Values logits;
  Values at_logits;
  Values totals;                // Members by 1 by samples or more. Each sample adds its loss to its place.
  double* risk_sets = nullptr;  // For Cox: members by samples by the two values of RiskSets.

  TFGATENET_INLINE Grid grid() const { return {members, logits.samples}; }
  TFGATENET_INLINE int size(int member) const { return static_cast<int>(sizes[member]); }
  TFGATENET_INLINE Index place(int member, int sample) const {
    return static_cast<Index>(member) * logits.samples + sample;
  }
  TFGATENET_INLINE int row(int member, int sample) const {
    return static_cast<int>(rows[place(member, sample)] - first_rows[member]);
  }
  TFGATENET_INLINE float target(int member, int sample) const { return outcomes(member, 0, row(member, sample)); }
  TFGATENET_INLINE float weight(int member, int sample) const { return outcomes(member, 1, row(member, sample)); }

  TFGATENET_INLINE double top_risk(int member) const {
    float top = logits(member, 0, 0);
    for (int i = 1; i < size(member); ++i) {
      top = fmaxf(top, logits(member, 0, i));
    }
    return top;
  }
};

// For each death, by Efron's rule: the hazard that remains at risk, and the share of the tied deaths that has gone.
struct RiskSets : Losses {
  TFGATENET_INLINE void operator()(int member, int sample) const {
    if (sample >= size(member) || weight(member, sample) == 0) {
      return;
    }
    const double top = top_risk(member);
    const float time = target(member, sample);
    double at_risk = 0;
    double dying = 0;
    int deaths = 0;
    int earlier = 0;
    for (int i = 0; i < size(member); ++i) {
      const double hazard = target(member, i) >= time ? exp(logits(member, 0, i) - top) : 0;
      at_risk += hazard;
      if (target(member, i) == time && weight(member, i) != 0) {
        dying += hazard;
        earlier += i < sample ? 1 : 0;
        ++deaths;
      }
    }
    const double gone = static_cast<double>(earlier) / deaths;
    risk_sets[2 * place(member, sample)] = at_risk - gone * dying;
    risk_sets[2 * place(member, sample) + 1] = gone;
  }
};

struct LossBackward : Losses {
  TFGATENET_INLINE void operator()(int member, int sample) const {
    if (sample >= size(member)) {
      for (int k = 0; k < logits.units; ++k) {
        at_logits(member, k, sample) = 0;
      }
    } else if (kind == LossKind::binary) {
      binary(member, sample);
    } else if (kind == LossKind::multiclass) {
      multiclass(member, sample);
    } else if (kind == LossKind::squared) {
      const float error = logits(member, 0, sample) - target(member, sample);
      set(member, 0, sample, error * error / 2, error);
    } else {
      cox(member, sample);
    }
  }

  TFGATENET_INLINE void set(int member, int k, int sample, float loss, float slope) const {
    add_own(&totals(member, 0, sample), loss);
    at_logits(member, k, sample) = slope / static_cast<float>(size(member));
  }

  TFGATENET_INLINE void binary(int member, int sample) const {
    const float sign = 1 - 2 * target(member, sample);
    const float of_class = weight(member, sample);
    for (int k = 0; k < logits.units; ++k) {
      const float share = head_weights[k] * of_class;
      const float wrongness = sign * logits(member, k, sample);
      const float tail = expf(-fabsf(wrongness));
      set(member, k, sample, share * (fmaxf(wrongness, 0) + log1pf(tail)),
          sign * share * (wrongness > 0 ? 1 : tail) / (1 + tail));
    }
  }

  TFGATENET_INLINE void multiclass(int member, int sample) const {
    float top = logits(member, 0, sample);
    for (int k = 1; k < logits.units; ++k) {
      top = fmaxf(top, logits(member, k, sample));
    }
    const float total = sum_over<1>(0, logits.units, [&](int k) { return expf(logits(member, k, sample) - top); });
    for (int k = 0; k < logits.units; ++k) {
      const float logit = logits(member, k, sample) - top;
      const float is_label = static_cast<float>(k) == target(member, sample) ? 1 : 0;
      set(member, k, sample, is_label * (logf(total) - logit), expf(logit) / total - is_label);
    }
  }

  TFGATENET_INLINE void cox(int member, int sample) const {
    const double* sets = risk_sets + 2 * place(member, 0);
    const float time = target(member, sample);
    const float event = weight(member, sample);
    double baseline = 0;
    for (Index i = 0; i < size(member); ++i) {
      const float other = target(member, static_cast<int>(i));
      if (other <= time && weight(member, static_cast<int>(i)) != 0) {
        baseline += (other == time ? 1 - event * sets[2 * i + 1] : 1) / sets[2 * i];
      }
    }
    const double risk = logits(member, 0, sample) - top_risk(member);
    const double loss = event != 0 ? log(sets[2 * static_cast<Index>(sample)]) - risk : 0;
    set(member, 0, sample, static_cast<float>(loss), static_cast<float>(exp(risk) * baseline - event));
  }
};

}  // namespace tfgatenet::cuda
