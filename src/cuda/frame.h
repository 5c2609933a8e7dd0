#pragma once

// What kernels see of the device's memory.
//
// A kernel is a struct of arguments with a number of jobs(). A warp runs one job, and each of its lanes is a sample.
// Lanes meet only in warp.add(place, value), which adds their sum to `place`. All lanes must make the same such calls,
// and only one job may add to a place, so that every sum has a fixed order. launch_on_host() checks both.

#include <cstdint>

#include "core/attribution.h"
#include "core/batch.h"
#include "core/network.h"
#include "core/unit_maths.h"

namespace tfgatenet::cuda {

using Index = std::int64_t;

TFGATENET_INLINE int runs_in(int units, int run) { return (units + run - 1) / run; }

// Members by units by samples.
struct Values {
  float* data = nullptr;
  int units = 0;
  int samples = 0;

  TFGATENET_INLINE float& operator()(int member, int unit, int sample) const {
    return data[(static_cast<Index>(member) * units + unit) * samples + sample];
  }
};

// For 32 rows of one feature: which have a cell, and where the first of those cells is.
struct CellWord {
  std::uint32_t present;
  std::int32_t first;
};

// The inputs, feature by feature, so that a warp's rows are found in a few cache lines.
struct Cells {
  const CellWord* words = nullptr;
  const float* values = nullptr;  // Cells by channels. Cell 0 is all zeros.
  int words_per_feature = 0;
  int channels = 0;

  TFGATENET_INLINE const float* at(int feature, int row) const {
    const CellWord word = words[static_cast<Index>(feature) * words_per_feature + row / 32];
    const std::uint32_t bit = 1U << static_cast<unsigned>(row % 32);
#ifdef __CUDA_ARCH__
    const int before = __popc(word.present & (bit - 1));
#else
    const int before = __builtin_popcount(word.present & (bit - 1));
#endif
    return values + static_cast<Index>((word.present & bit) != 0 ? word.first + before : 0) * channels;
  }
};

// An Adjacency for each problem, one after another.
struct Links {
  const int* start = nullptr;
  const int* other = nullptr;
  const int* edge = nullptr;
  int units = 0;
  int edges = 0;

  TFGATENET_INLINE Links of(Index problem) const {
    return {start + problem * (units + 1), other + problem * edges, edge + problem * edges, units, edges};
  }
  TFGATENET_INLINE int degree(int unit) const { return start[unit + 1] - start[unit]; }
};

// One pass of all members through the network. When explaining, member m is the references set against the sample in
// lane m of a twin pass, and multipliers take the place of gradients.
struct Frame {
  int members = 0;
  int samples = 0;                  // Whole tiles. Those past a member's size have no gradient at their logits.
  const Index* rows = nullptr;      // Members by samples.
  const Index* sizes = nullptr;     // By member.
  const Index* problems = nullptr;  // By member.
  const float* parameters = nullptr;
  Index parameter_stride = 0;
  Values at_logits;
  float* sums = nullptr;  // What backward kernels add to: each member's gradient, or its attributions.
  Index sum_stride = 0;
  const Index* twin_rows = nullptr;
  Cells cells;

  TFGATENET_INLINE int row(int member, int sample) const {
    return static_cast<int>(rows[static_cast<Index>(member) * samples + sample]);
  }
};

// One job's share of a layer: a run of the units of one member.
struct Site {
  int member;
  int run;
  int first;
  int end;
  const float* parameters;
  float* sums;
  Index problem;

  TFGATENET_INLINE Site(const Frame& frame, int job, int units, int run_length)
      : member(job / runs_in(units, run_length)),
        run(job % runs_in(units, run_length)),
        first(run * run_length),
        end(first + run_length < units ? first + run_length : units),
        parameters(frame.parameters + member * frame.parameter_stride),
        sums(frame.sums + member * frame.sum_stride),
        problem(frame.problems[member]) {}
};

// What the kernels of one block have in common.
struct Part {
  Frame frame;
  Slots slots;
  BlockSpans spans;
  int width = 0;
  int outputs = 0;  // Of its head.
  int first_logit = 0;
  Values output;                        // After dropout. Only the units that are read.
  Values at_output;                     // Empty if nothing reads the block.
  Values head_parts;                    // For each run and output, its share of the logit.
  const std::uint32_t* kept = nullptr;  // From DrawDropout, or null.
  float kept_scale = 1;

  TFGATENET_INLINE float drop(int member, int unit, int sample, float value) const {
    if (kept == nullptr) {
      return value;
    }
    const Index tile = static_cast<Index>(member) * (frame.samples / kTileSamples) + sample / kTileSamples;
    return ((kept[tile * output.units + unit] >> (sample % kTileSamples)) & 1U) != 0 ? value * kept_scale : 0;
  }

  TFGATENET_INLINE float at_logit(const Site& site, int k, int sample) const {
    return frame.at_logits(site.member, first_logit + k, sample);
  }

  // The gradient at a unit, from its readers and its head.
  TFGATENET_INLINE float at_unit(const Site& site, int unit, int sample) const {
    float sum = unit < at_output.units ? drop(site.member, unit, sample, at_output(site.member, unit, sample)) : 0;
    for (int k = 0; k < outputs; ++k) {
      sum += at_logit(site, k, sample) * site.parameters[slots.head_weight + k * width + unit];
    }
    return sum;
  }

  // The first run also bears the head's bias.
  TFGATENET_INLINE void set_head_part(const Site& site, int k, int sample, float sum) const {
    const float bias = site.run == 0 ? site.parameters[slots.head_bias + k] : 0;
    head_parts(site.member, site.run * outputs + k, sample) = sum + bias;
  }

  template <class Warp>
  TFGATENET_INLINE void head_bias_backward(Warp& warp, const Site& site, int sample) const {
    for (int k = 0; site.run == 0 && k < outputs; ++k) {
      warp.add(site.sums + slots.head_bias + k, at_logit(site, k, sample));
    }
  }

  template <class Warp>
  TFGATENET_INLINE void head_backward(Warp& warp, const Site& site, int unit, int sample, float value) const {
    for (int k = 0; k < outputs; ++k) {
      warp.add(site.sums + slots.head_weight + k * width + unit, at_logit(site, k, sample) * value);
    }
  }
};

}  // namespace tfgatenet::cuda
