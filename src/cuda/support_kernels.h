#pragma once

// What the layers need around them: inputs, dropout, sums and Adam.

#include "core/network.h"
#include "cuda/frame.h"

namespace tfgatenet::cuda {

// A range of the features with their channels, as units, for the layers that have no kernel.
struct ReadFeatures {
  Frame frame;
  int first_feature = 0;
  int features = 0;
  Values output;

  TFGATENET_INLINE Grid grid() const { return {frame.members, features}; }

  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int feature) const {
    for (int sample = team.lane * Quad::kSize; sample < frame.samples; sample += kTileSamples) {
      const QuadCell x = frame.quad_cell(member, first_feature + feature, sample);
      for (int c = 0; c < frame.cells.channels; ++c) {
        output.column(member, sample)[feature * frame.cells.channels + c] = x[c];
      }
    }
  }
};

// A few units of a block with dropout.
struct Strip {
  static constexpr int kUnits = 8;

  int block;
  int first_unit;
  int threshold;
};

// For each member, tile and unit of the strips, a bit for each sample that keeps the unit: the same bits as the CPU
// engine draws.
struct DrawDropout {
  const Index* keys = nullptr;  // Of each member's batch.
  const Strip* strips = nullptr;
  std::uint32_t* kept = nullptr;
  int members = 0;
  int tiles = 0;
  int count = 0;  // Of strips.

  TFGATENET_INLINE Grid grid() const { return {members, tiles * count}; }

  TFGATENET_INLINE void operator()(int member, int job) const {
    const Strip strip = strips[job % count];
    const unit::Dropout dropout(tile_dropout_key(keys[member], strip.block, job / count), strip.threshold);
    std::uint32_t* own = kept + (static_cast<Index>(member) * tiles * count + job) * Strip::kUnits;
    for (int i = 0; i < Strip::kUnits; ++i) {
      own[i] = dropout.bits(static_cast<std::uint32_t>(strip.first_unit + i));
    }
  }
};

// Each row of `sums` is the sum of a run of the rows of `parts`.
struct AddRows {
  int members = 0;
  Runs runs;
  Values parts;
  Values sums;

  TFGATENET_INLINE Grid grid() const { return {members, runs.count * sums.samples}; }

  TFGATENET_INLINE void operator()(int member, int job) const {
    const int run = job / sums.samples;
    const int sample = job % sums.samples;
    sums(member, run, sample) =
        sum_over<16>(runs.start[run], runs.start[run + 1], [&](int row) { return parts(member, row, sample); });
  }
};

// How Adam treats kTensorAlignment parameters, which never span two tensors.
struct alignas(16) Rule {
  float decay;
  float pace;  // 0 if they are not trained.
  float sparsity;
  float factored;
};

// A step for every member whose rate is not 0. It also clears the gradient.
struct Adam {
  int members = 0;
  int size = 0;
  const unit::AdamStep* steps = nullptr;  // By member.
  const Index* problems = nullptr;        // By member.
  const Rule* rules = nullptr;            // Problems by runs of parameters.
  float* values = nullptr;
  float* gradient = nullptr;
  float* first = nullptr;
  float* second = nullptr;
  float* factor = nullptr;  // These four only if a tensor is factored.
  float* strength = nullptr;
  float* strength_first = nullptr;
  float* strength_second = nullptr;

  TFGATENET_INLINE Grid grid() const { return {members, size / Quad::kSize}; }

  TFGATENET_INLINE void operator()(int member, int job) const {
    const int offset = job * Quad::kSize;
    const auto of = [&](float* all) -> Quad& { return Quad::at(all + static_cast<Index>(member) * size + offset); };
    const Quad slope = of(gradient);
    Quad value = of(values);
    Quad mean = of(first);
    Quad square = of(second);
    const unit::AdamStep step = steps[member];
    const Rule rule = rules[(problems[member] * size + offset) / kTensorAlignment];
    const float rate = step.rate * rule.pace;
    const float pull = step.pull * rule.pace * rule.sparsity;
    // Most genes have no cell in a batch, and no gradient to clear.
    if (slope[0] != 0 || slope[1] != 0 || slope[2] != 0 || slope[3] != 0) {
      of(gradient) = 0;
    }
    if (rate == 0) {
      return;
    }
    if (rule.factored != 0) {
      const unit::Factors<Quad> factors{
          value, of(factor), mean, square, of(strength), of(strength_first), of(strength_second)};
      unit::adam(factors, slope, rule.decay, rate, step.epsilon);
    } else {
      unit::adam(value, mean, square, slope, rule.decay, rate, step.epsilon);
      value = pull > 0 ? unit::shrink(value, square, pull, step.epsilon) : value;
    }
    of(values) = value;
    of(first) = mean;
    of(second) = square;
  }
};

}  // namespace tfgatenet::cuda
