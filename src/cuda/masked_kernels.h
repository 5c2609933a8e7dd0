#pragma once

// A linear layer along edges, with its gate, activation, head and dropout in one pass. Only each unit's two sums are
// stored. The rest is cheaper to work out again than to fetch.

#include "cuda/frame.h"

namespace tfgatenet::cuda {

struct Masked : Part {
  static constexpr int kRun = 8;

  struct Unit {
    float weighted;
    float plain;
    float per_input;  // 1 / (in-degree * temperature)
    float slope;      // Of the gate's logit in the plain sum.
    float logit;
    float gate;
    float before;  // The activation.
    float value;
  };

  Links incoming;
  Links outgoing;
  bool gated = false;
  bool biased = false;
  Activation activation = Activation::identity;
  GateSettings settings;
  Values input;
  Values weighted;  // The backward pass replaces both sums by the gradients at them.
  Values plain;     // If gated.
  Values gates;     // If wanted.
  Values at_input;  // If wanted.
  Values twin_input;
  Values twin_weighted;
  Values twin_plain;

  TFGATENET_INLINE int jobs() const { return frame.members * runs_in(width, kRun); }

  TFGATENET_INLINE Unit evaluate(const Site& site, int u, float weighted_sum, float plain_sum) const {
    Unit it{weighted_sum, plain_sum, 0, 0, 0, 1, 0, 0};
    if (gated) {
      const int degree = incoming.of(site.problem).degree(u);
      it.per_input = 1 / (settings.temperature * static_cast<float>(degree > 1 ? degree : 1));
      it.slope = site.parameters[slots.gate_scale + u] * it.per_input;
      it.logit = it.plain * it.slope + site.parameters[slots.gate_shift + u] / settings.temperature;
      it.gate = unit::sigmoid(it.logit);
    }
    it.before = it.gate * it.weighted;
    unit::with_activation(activation, [&](auto kind) { it.value = unit::activate<decltype(kind)::value>(it.before); });
    return it;
  }

  TFGATENET_INLINE Unit recall(const Site& site, int u, int sample) const {
    return evaluate(site, u, weighted(site.member, u, sample), gated ? plain(site.member, u, sample) : 0);
  }

  TFGATENET_INLINE void store(const Site& site, int u, int sample, float weighted_sum, float plain_sum) const {
    weighted(site.member, u, sample) = weighted_sum;
    if (gated) {
      plain(site.member, u, sample) = plain_sum;
    }
  }
};

struct MaskedForward : Masked {
  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const Site site(frame, job, width, kRun);
    const Links links = incoming.of(site.problem);
    for (int sample = warp.lane; sample < frame.samples; sample += kTileSamples) {
      float values[kRun] = {};
      for (int u = site.first; u < site.end; ++u) {
        float weighted_sum = biased ? site.parameters[slots.bias + u] : 0;
        float plain_sum = 0;
        for (int e = links.start[u], end = links.start[u + 1]; e < end; ++e) {
          const float h = input(site.member, links.other[e], sample);
          weighted_sum += h * site.parameters[slots.weight + links.edge[e]];
          plain_sum += h;
        }
        store(site, u, sample, weighted_sum, plain_sum);
        const Unit it = evaluate(site, u, weighted_sum, plain_sum);
        values[u - site.first] = it.value;
        output(site.member, u, sample) = drop(site.member, u, sample, it.value);
        if (gates.data != nullptr) {
          gates(site.member, u, sample) = it.gate;
        }
      }
      for (int k = 0; k < outputs; ++k) {
        float logit = 0;
        for (int u = site.first; u < site.end; ++u) {
          logit += values[u - site.first] * site.parameters[slots.head_weight + k * width + u];
        }
        set_head_part(site, k, sample, logit);
      }
    }
  }
};

struct MaskedBackward : Masked {
  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const Site site(frame, job, width, kRun);
    const Index size = frame.sizes[site.member];
    for (int sample = warp.lane; sample < frame.samples; sample += kTileSamples) {
      const float share = sample < size ? 1 / (static_cast<float>(size) * static_cast<float>(width)) : 0;
      head_bias_backward(warp, site, sample);
      for (int u = site.first; u < site.end; ++u) {
        const Unit it = recall(site, u, sample);
        float at_before = at_unit(site, u, sample);
        unit::with_activation(activation, [&](auto kind) {
          at_before = unit::activate_backward<decltype(kind)::value>(it.value, at_before);
        });
        const float at_gate_logit = unit::gate_backward(it.gate, it.logit, it.weighted, at_before, share, settings);
        store(site, u, sample, at_before * it.gate, at_gate_logit * it.slope);
        head_backward(warp, site, u, sample, it.value);
        if (biased) {
          warp.add(site.sums + slots.bias + u, at_before * it.gate);
        }
        if (gated) {
          warp.add(site.sums + slots.gate_scale + u, at_gate_logit * it.plain * it.per_input);
          warp.add(site.sums + slots.gate_shift + u, at_gate_logit / settings.temperature);
        }
      }
    }
  }
};

struct MaskedAttribute : Masked {
  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const Site site(frame, job, width, kRun);
    for (int u = site.first; u < site.end; ++u) {
      const Unit a = evaluate(site, u, twin_weighted(0, u, site.member), gated ? twin_plain(0, u, site.member) : 0);
      for (int sample = warp.lane; sample < frame.samples; sample += kTileSamples) {
        const Unit b = recall(site, u, sample);
        float multiplier = at_unit(site, u, sample);
        warp.add(site.sums + spans.units.offset + u, multiplier * (a.value - b.value));
        unit::with_activation(activation, [&](auto kind) {
          if constexpr (decltype(kind)::value != Activation::identity) {
            multiplier *= unit::rescale<decltype(kind)::value>(a.before, b.before, a.value, b.value);
          }
        });
        const float through_gate = unit::rescale<Activation::sigmoid>(a.logit, b.logit, a.gate, b.gate) * b.slope;
        store(site, u, sample, multiplier * unit::midpoint(a.gate, b.gate),
              multiplier * unit::midpoint(a.weighted, b.weighted) * through_gate);
      }
    }
  }
};

// Takes gradients, or multipliers, back along the edges. Its jobs are runs of the input's units.
struct MaskedPull : Masked {
  TFGATENET_INLINE int jobs() const { return frame.members * runs_in(input.units, kRun); }

  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const Site site(frame, job, input.units, kRun);
    const Links links = outgoing.of(site.problem);
    const bool explaining = frame.twin_rows != nullptr;
    for (int sample = warp.lane; sample < frame.samples; sample += kTileSamples) {
      for (int u = site.first; u < site.end; ++u) {
        const float h = input(site.member, u, sample);
        float sum = 0;
        for (int e = links.start[u], end = links.start[u + 1]; e < end; ++e) {
          const float at_weighted = weighted(site.member, links.other[e], sample);
          const float at_plain = gated ? plain(site.member, links.other[e], sample) : 0;
          const float along = at_weighted * site.parameters[slots.weight + e] + at_plain;
          sum += along;
          if (!explaining) {
            warp.add(site.sums + slots.weight + e, h * at_weighted);
          } else if (spans.edges.size > 0) {
            warp.add(site.sums + spans.edges.offset + e, (twin_input(0, u, site.member) - h) * along);
          }
        }
        if (at_input.data != nullptr) {
          at_input(site.member, u, sample) = sum;
        }
      }
    }
  }
};

}  // namespace tfgatenet::cuda
