#pragma once

#include "cpu/unit_stage.h"

namespace tfgatenet::TFGATENET_ISA {

// Batch normalisation. The statistics of a run of units fill one tile, so they are worked out together.
class NormaliseStage final : public UnitStage {
  static_assert(kRun == kTileSamples);

 public:
  NormaliseStage(Workspace& workspace, int index)
      : UnitStage(workspace, index),
        deltas_(block_.width),
        mean_(block_.width),
        inverse_sd_(block_.width),
        at_bias_(block_.width),
        at_weight_(block_.width) {}

  void forward() override {
    begin_forward();
    for (int first = 0; first < block_.width; first += kRun) {
      const Run units = run_from(first, block_.width);
      const int t = first / kRun;
      Tile variance = load(parameters(slots_.variance) + first);
      mean_.tiles()[t] = load(parameters(slots_.mean) + first);
      if (batch().training) {
        variance = use_batch_statistics(units);
      }
      inverse_sd_.tiles()[t] = 1.0F / square_root(variance + unit::kNormaliseEpsilon);
      const Tile slope = inverse_sd_.tiles()[t] * load(parameters(slots_.weight) + first);
      const float* mean = mean_.data();
      const float* bias = parameters(slots_.bias);
      for (int tile = 0; tile < batch().tiles(); ++tile) {
        const Tile* x = input(0, tile);
        Tile* values = values_[tile];
        for (int u = first; u < units.end; ++u) {
          values[u] = (x[u] - mean[u]) * slope.data()[u - first] + bias[u];
        }
        publish(tile, units);
      }
    }
  }

  void backward() override {
    deltas_.grow_to(batch().tiles());
    const float* mean = mean_.data();
    Vec* plain = first_sums_.vectors();
    Vec* by_deviation = second_sums_.vectors();
    for (int first = 0; first < block_.width; first += kRun) {
      const Run units = run_from(first, block_.width);
      const int t = first / kRun;
      at_bias_.tiles()[t] = splat(0);
      at_weight_.tiles()[t] = splat(0);
      for (int tile = 0; tile < batch().tiles(); ++tile) {
        const Tile* x = input(0, tile);
        Tile* deltas = deltas_[tile];
        collect_each(tile, units, deltas + first, [=](int u, const Tile& delta) TFGATENET_LAMBDA {
          plain[u - first] = fold(delta);
          by_deviation[u - first] = fold(delta * (x[u] - mean[u]));
          deltas[u] = delta;
        });
        first_sums_.add_to(at_bias_.data() + first, units.size());
        second_sums_.add_to(at_weight_.data() + first, units.size());
      }
      at_weight_.tiles()[t] = at_weight_.tiles()[t] * inverse_sd_.tiles()[t];
      store(gradient(slots_.bias) + first, load(gradient(slots_.bias) + first) + at_bias_.tiles()[t]);
      store(gradient(slots_.weight) + first, load(gradient(slots_.weight) + first) + at_weight_.tiles()[t]);
    }
  }

  void attribute() override { collect_all_multipliers(deltas_); }

  void pull(int /*slot*/, int tile, Run units, Tile* sums) override {
    // Each sample also moves the batch's mean and variance.
    const Tile share = first_lanes(batch().samples_in(tile)) * (batch().training ? per_sample() : 0);
    const Tile* x = input(0, tile);
    const Tile* deltas = deltas_[tile];
    const float* weight = parameters(slots_.weight);
    const float* mean = mean_.data();
    const float* inverse_sd = inverse_sd_.data();
    const float* at_bias = at_bias_.data();
    const float* at_weight = at_weight_.data();
    for (int u = units.first; sums != nullptr && u < units.end; ++u) {
      const Tile through_statistics = (x[u] - mean[u]) * (inverse_sd[u] * at_weight[u]) + at_bias[u];
      sums[u - units.first] = (deltas[u] - share * through_statistics) * (inverse_sd[u] * weight[u]);
    }
  }

 private:
  float per_sample() const { return 1 / static_cast<float>(batch().size); }

  // For each of `units`, the batch's mean of its input or, around `centre`, of its square.
  template <bool squared>
  TFGATENET_INLINE Tile batch_mean(Run units, const float* centre) {
    Tile sums = splat(0);
    Vec* folded = first_sums_.vectors();
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      const Tile share = first_lanes(batch().samples_in(tile)) * per_sample();
      const Tile* x = input(0, tile) + units.first;
      for (int i = 0; i < units.size(); ++i) {
        if constexpr (squared) {
          const Tile deviation = x[i] - centre[i];
          folded[i] = fold(deviation * deviation * share);
        } else {
          folded[i] = fold(x[i] * share);
        }
      }
      first_sums_.add_to(sums.data(), units.size());
    }
    return sums;
  }

  // Sets mean_, moves the running statistics, and returns the variances.
  TFGATENET_INLINE Tile use_batch_statistics(Run units) {
    Tile& mean = mean_.tiles()[units.first / kRun];
    mean = batch_mean<false>(units, nullptr);
    const Tile variance = batch_mean<true>(units, mean.data());
    const float unbiased = static_cast<float>(batch().size) / static_cast<float>(std::max(batch().size - 1, 1));
    follow(parameters(slots_.mean) + units.first, mean);
    follow(parameters(slots_.variance) + units.first, variance * unbiased);
    return variance;
  }

  TFGATENET_INLINE static void follow(float* running, const Tile& current) {
    store(running, load(running) * (1 - unit::kNormaliseMomentum) + current * unit::kNormaliseMomentum);
  }

  UnitTiles deltas_;
  Floats mean_;
  Floats inverse_sd_;
  Floats at_bias_;
  Floats at_weight_;
  LaneSums first_sums_{kRun};
  LaneSums second_sums_{kRun};
};

}  // namespace tfgatenet::TFGATENET_ISA
