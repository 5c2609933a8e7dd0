#pragma once

// What the layers need around them: inputs, dropout, sums and Adam.

#include "cuda/frame.h"

namespace tfgatenet::cuda {

// A range of the features with their channels, as units, for the layers that have no kernel.
struct ReadFeatures {
  static constexpr int kRun = 64;

  Frame frame;
  int first_feature = 0;
  int features = 0;
  Values output;

  TFGATENET_INLINE int jobs() const { return frame.members * runs_in(features, kRun); }

  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const Site site(frame, job, features, kRun);
    for (int sample = warp.lane; sample < frame.samples; sample += kTileSamples) {
      const int row = frame.row(site.member, sample);
      for (int feature = site.first; feature < site.end; ++feature) {
        const float* x = frame.cells.at(first_feature + feature, row);
        for (int c = 0; c < frame.cells.channels; ++c) {
          output(site.member, feature * frame.cells.channels + c, sample) = x[c];
        }
      }
    }
  }
};

// For each member, tile and unit, a bit for each sample that keeps the unit: the same bits as the CPU engine draws.
struct DrawDropout {
  static constexpr int kRun = 512;

  const Index* keys = nullptr;  // Of each member's batch.
  std::uint32_t* kept = nullptr;
  int members = 0;
  int tiles = 0;
  int units = 0;
  int block = 0;
  std::uint32_t threshold = 0;

  TFGATENET_INLINE int jobs() const { return members * tiles * runs_in(units, kRun); }

  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const int row = job / runs_in(units, kRun);
    const int first = job % runs_in(units, kRun) * kRun;
    const unit::Dropout dropout(tile_dropout_key(keys[row / tiles], block, row % tiles), threshold);
    for (int u = first + warp.lane; u < first + kRun && u < units; u += kTileSamples) {
      kept[static_cast<Index>(row) * units + u] = dropout.bits(static_cast<std::uint32_t>(u));
    }
  }
};

// Adds up what the runs of a layer have set aside. `parts` is members by runs by items.
struct SumRuns {
  Values parts;
  int members = 0;
  float* sums = nullptr;
  Index sum_stride = 0;

  TFGATENET_INLINE int jobs() const { return members * parts.samples; }

  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const int member = job / parts.samples;
    const int item = job % parts.samples;
    float sum = 0;
    for (int run = warp.lane; run < parts.units; run += kTileSamples) {
      sum += parts(member, run, item);
    }
    warp.add(sums + member * sum_stride + item, sum);
  }
};

// How Adam treats a tile of parameters. A tile never spans two tensors.
struct Rule {
  float decay;
  float pace;  // 0 if they are not trained.
  float sparsity;
  float factored;
};

// A step for every member whose rate is not 0. It also clears the gradient.
struct Adam {
  static constexpr int kRun = 8;  // Tiles.

  int members = 0;
  int tiles = 0;
  const unit::AdamStep* steps = nullptr;  // By member.
  const Rule* rules = nullptr;            // Members by tiles.
  float* values = nullptr;
  float* gradient = nullptr;
  float* first = nullptr;
  float* second = nullptr;
  float* factor = nullptr;  // These four only if a tensor is factored.
  float* strength = nullptr;
  float* strength_first = nullptr;
  float* strength_second = nullptr;

  TFGATENET_INLINE int jobs() const { return members * runs_in(tiles, kRun); }

  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const int member = job / runs_in(tiles, kRun);
    const int begin = job % runs_in(tiles, kRun) * kRun;
    const unit::AdamStep step = steps[member];
    for (int t = begin; t < begin + kRun && t < tiles; ++t) {
      const Index tile = static_cast<Index>(member) * tiles + t;
      const Index i = tile * kTileSamples + warp.lane;
      const Rule rule = rules[tile];
      const float rate = step.rate * rule.pace;
      if (rate != 0 && rule.factored != 0) {
        const unit::Factors<float> factors{values[i],   factor[i],         first[i],          second[i],
                                           strength[i], strength_first[i], strength_second[i]};
        unit::adam(factors, gradient[i], rule.decay, rate, step.epsilon);
      } else if (rate != 0) {
        float value = values[i];
        unit::adam(value, first[i], second[i], gradient[i], rule.decay, rate, step.epsilon);
        const float pull = step.pull * rule.pace * rule.sparsity;
        values[i] = pull > 0 ? unit::shrink(value, second[i], pull, step.epsilon) : value;
      }
      gradient[i] = 0;
    }
  }
};

}  // namespace tfgatenet::cuda
