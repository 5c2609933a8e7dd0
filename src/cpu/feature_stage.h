#pragma once

#include "cpu/unit_stage.h"

namespace tfgatenet::TFGATENET_ISA {

// The inputs as they are. Few are 0, so it keeps them in full rows, which turn into tiles a square at a time.
class FeatureStage final : public UnitStage {
 public:
  FeatureStage(Workspace& workspace, int index) : UnitStage(workspace, index) {
    const Inputs& inputs = workspace.problem.inputs;
    rows_.grow_to(inputs.samples() + 1);
    for (int row = 0; row < inputs.samples(); ++row) {
      const Inputs::Sample x = inputs.sample_below(row, block_.width);
      for (int e = 0; e < x.entry_count; ++e) {
        reinterpret_cast<float*>(rows_[row + 1])[x.entries[e].column] = x.entries[e].value;
      }
    }
  }

  void forward() override {
    begin_forward();
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      const Tile* rows[kTileSamples];
      for (int lane = 0; lane < kTileSamples; ++lane) {
        rows[lane] = rows_[lane < batch().samples_in(tile) ? batch().row(tile, lane) + 1 : 0];
      }
      for (int t = 0; t * kTileSamples < block_.width; ++t) {
        transpose([&](int lane) TFGATENET_LAMBDA { return rows[lane][t]; }, values_[tile] + t * kTileSamples);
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
  UnitTiles rows_{whole_runs(block_.width) / kTileSamples};  // A row of zeros, then one for each sample.
  Tile unused_[kRun] = {};
};

}  // namespace tfgatenet::TFGATENET_ISA
