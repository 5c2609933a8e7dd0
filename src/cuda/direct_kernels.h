#pragma once

// A head straight on a range of the inputs.

#include "cuda/frame.h"

namespace tfgatenet::cuda {

struct Direct : Part {
  static constexpr int kRun = 64;

  int first_feature = 0;
  Links credited;  // For each unit, the features whose attributions it takes. With no edges, its own.

  TFGATENET_INLINE int jobs() const { return frame.members * runs_in(width, kRun); }
  TFGATENET_INLINE int channels() const { return frame.cells.channels; }
  TFGATENET_INLINE Index weight_at(int k, int feature) const {
    return slots.head_weight + (static_cast<Index>(k) * width + feature) * channels();
  }
};

struct DirectForward : Direct {
  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const Site site(frame, job, width, kRun);
    for (int sample = warp.lane; sample < frame.samples; sample += kTileSamples) {
      for (int k = 0; k < outputs; ++k) {
        float logit = 0;
        for (int feature = site.first; feature < site.end; ++feature) {
          const float* x = frame.cells.at(first_feature + feature, frame.row(site.member, sample));
          for (int c = 0; c < channels(); ++c) {
            logit += x[c] * site.parameters[weight_at(k, feature) + c];
          }
        }
        set_head_part(site, k, sample, logit);
      }
    }
  }
};

struct DirectBackward : Direct {
  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const Site site(frame, job, width, kRun);
    for (int sample = warp.lane; sample < frame.samples; sample += kTileSamples) {
      head_bias_backward(warp, site, sample);
      for (int feature = site.first; feature < site.end; ++feature) {
        const float* x = frame.cells.at(first_feature + feature, frame.row(site.member, sample));
        for (int k = 0; k < outputs; ++k) {
          for (int c = 0; c < channels(); ++c) {
            warp.add(site.sums + weight_at(k, feature) + c, x[c] * at_logit(site, k, sample));
          }
        }
      }
    }
  }
};

// Its `spans` are those of the block that owns the features.
struct DirectAttribute : Direct {
  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const Site site(frame, job, width, kRun);
    const Links links = credited.of(site.problem);
    for (int sample = warp.lane; sample < frame.samples; sample += kTileSamples) {
      for (int u = site.first; u < site.end; ++u) {
        float credit = links.edges == 0 ? credit_feature(warp, site, u, sample) : 0;
        for (int e = links.start[u]; e < links.start[u + 1]; ++e) {
          credit += credit_feature(warp, site, links.other[e], sample);
        }
        warp.add(site.sums + spans.units.offset + u, credit);
      }
    }
  }

  template <class Warp>
  TFGATENET_INLINE float credit_feature(Warp& warp, const Site& site, int feature, int sample) const {
    const float* own = frame.cells.at(first_feature + feature, static_cast<int>(frame.twin_rows[site.member]));
    const float* reference = frame.cells.at(first_feature + feature, frame.row(site.member, sample));
    float credit = 0;
    for (int c = 0; c < channels(); ++c) {
      float share = 0;
      for (int k = 0; k < outputs; ++k) {
        share += at_logit(site, k, sample) * site.parameters[weight_at(k, feature) + c] * (own[c] - reference[c]);
      }
      if (spans.channels.size > 0) {
        warp.add(site.sums + spans.channels.offset + feature * channels() + c, share);
      }
      credit += share;
    }
    return credit;
  }
};

}  // namespace tfgatenet::cuda
