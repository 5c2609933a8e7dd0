#pragma once

// A head straight on a range of the inputs.

#include "cuda/part.h"

namespace tfgatenet::cuda {

struct Direct : Part {
  int first_feature = 0;
  Links credited;  // For each unit, the features whose attributions it takes. With no edges, its own.

  TFGATENET_INLINE std::size_t weight_at(int k, int feature) const {
    return slots.head_weight + (static_cast<std::size_t>(k) * width + feature) * channels();
  }
  TFGATENET_INLINE int strands() const { return width < Frame::kStrands ? width : Frame::kStrands; }
};

struct DirectForward : Direct {
  TFGATENET_INLINE Grid grid() const { return {frame.members, frame.samples * strands()}; }

  TFGATENET_INLINE void operator()(int member, int job) const {
    const Site site(frame, member);
    const int sample = job / strands();
    const int strand = job % strands();
    for (int k = 0; k < outputs; ++k) {
      float logit = strand == 0 ? site.parameters[slots.head_bias + k] : 0;
      frame.for_strand(member, sample, strand, first_feature, first_feature + width, [&](int feature, const float* x) {
        logit = frame.cells.mix(x, site.parameters + weight_at(k, feature - first_feature), logit);
      });
      head_parts(member, first_part + k * part_stride + strand, sample) = logit;
    }
  }
};

struct DirectBackward : Direct {
  TFGATENET_INLINE Grid grid() const { return {frame.members, width}; }

  TFGATENET_INLINE void operator()(int member, int feature) const {
    const Site site(frame, member);
    frame.for_samples_with(member, first_feature + feature, [&](int sample, const float* x) {
      for (int k = 0; k < outputs; ++k) {
        const float at_own_logit = frame.at_logits(member, k, sample);
        for (int c = 0; c < channels(); ++c) {
          add_own(site.sums + weight_at(k, feature) + c, x[c] * at_own_logit);
        }
      }
    });
    for (int k = 0; feature == 0 && k < outputs; ++k) {
      site.sums[slots.head_bias + k] = total_at_logit(site, k);
    }
  }
};

// Its `spans` are those of the block that owns the features.
struct DirectAttribute : Direct {
  TFGATENET_INLINE Grid grid() const { return {frame.members, width}; }

  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int u) const {
    const Site site(frame, member);
    const Links links = credited.of(site.problem);
    for_tiles(team, [&](int sample) {
      Quad credit = links.edges == 0 ? credit_feature(team, site, u, sample) : 0;
      for (int e = links.start[u]; e < links.start[u + 1]; ++e) {
        credit += credit_feature(team, site, links.other[e], sample);
      }
      team.add(site.sums, {Term(spans.units.offset + u, credit)});
    });
  }

  template <class Team>
  TFGATENET_INLINE Quad credit_feature(Team& team, const Site& site, int feature, int sample) const {
    const float* own = frame.cells.at(frame.twin_rows[site.member], first_feature + feature);
    const QuadCell reference = frame.quad_cell(site.member, first_feature + feature, sample);
    Quad credit = 0;
    for (int c = 0; c < channels(); ++c) {
      Quad share = 0;
      for (int k = 0; k < outputs; ++k) {
        share += at_logit(site, k, sample) * site.parameters[weight_at(k, feature) + c] * (own[c] - reference[c]);
      }
      if (spans.channels.size > 0) {
        team.add(site.sums, {Term(spans.channels.offset + feature * channels() + c, share)});
      }
      credit += share;
    }
    return credit;
  }
};

}  // namespace tfgatenet::cuda
