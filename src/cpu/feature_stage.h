#pragma once

#include "cpu/unit_stage.h"

namespace tfgatenet::TFGATENET_ISA {

// The inputs as they are. Where few are 0 it keeps them in full rows, which turn into tiles a square at a time.
class FeatureStage final : public UnitStage {
 public:
  FeatureStage(Workspace& workspace, int index) : UnitStage(workspace, index) {
    rows_.grow_to(in_full_ ? source_.samples() + 1 : 0);
    for (int row = 0; in_full_ && row < source_.samples(); ++row) {
      scatter(row, reinterpret_cast<float*>(rows_[row + 1]), 1);
    }
  }

  void forward() override {
    begin_forward();
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      if (in_full_) {
        transpose_rows(tile);
      } else {
        scatter_rows(tile);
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
  void scatter(int row, float* values, std::ptrdiff_t stride) const {
    const Source::Sample x = source_.sample_below(row, block_.width);
    for (int e = 0; e < x.entry_count; ++e) {
      values[x.entries[e].column * stride] = x.entries[e].value;
    }
  }

  void scatter_rows(int tile) {
    std::fill_n(values_[tile]->data(), block_.width * kTileSamples, 0.0F);
    for (int lane = 0; lane < batch().samples_in(tile); ++lane) {
      scatter(batch().row(tile, lane), values_[tile]->data() + lane, kTileSamples);
    }
  }

  void transpose_rows(int tile) {
    const Tile* rows[kTileSamples];
    for (int lane = 0; lane < kTileSamples; ++lane) {
      rows[lane] = rows_[lane < batch().samples_in(tile) ? batch().row(tile, lane) + 1 : 0];
    }
    for (int t = 0; t * kTileSamples < block_.width; ++t) {
      transpose([&](int lane) TFGATENET_LAMBDA { return rows[lane][t]; }, values_[tile] + t * kTileSamples);
    }
  }

  bool in_full_ = 3 * source_.cells() > static_cast<std::size_t>(source_.samples()) * block_.width;
  UnitTiles rows_{whole_runs(block_.width) / kTileSamples};  // A row of zeros, then one for each sample.
  Tile unused_[kRun] = {};
};

}  // namespace tfgatenet::TFGATENET_ISA
