#pragma once

#include "cpu/unit_stage.h"

namespace tfgatenet::TFGATENET_ISA {

// The inputs as they are.
class FeatureStage final : public UnitStage {
 public:
  using UnitStage::UnitStage;

  void forward() override {
    begin_forward();
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      float* values = values_[tile]->data();
      std::fill_n(values, block_.width * kTileSamples, 0.0F);
      for (int lane = 0; lane < batch().samples_in(tile); ++lane) {
        const Inputs::Sample x = workspace_.problem.inputs.sample_below(batch().row(tile, lane), block_.width);
        for (int e = 0; e < x.entry_count; ++e) {
          values[x.entries[e].column * kTileSamples + lane] = x.entries[e].value;
        }
      }
      publish(tile, {0, block_.width});
    }
  }

  void backward() override {
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      for (int first = 0; first < block_.width; first += kRun) {
        if (block_.has_head()) {
          collect(tile, run_from(first, block_.width), unused_);
        } else {
          pull_from_readers(tile, run_from(first, block_.width), nullptr);
        }
      }
    }
  }

  void attribute() override {
    for (int first = 0; first < block_.width; first += kRun) {
      collect_multipliers(run_from(first, block_.width), unused_);
    }
  }

 private:
  Tile unused_[kRun] = {};
};

}  // namespace tfgatenet::TFGATENET_ISA
