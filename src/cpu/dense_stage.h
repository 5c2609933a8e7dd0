#pragma once

#include "cpu/unit_stage.h"

namespace tfgatenet::TFGATENET_ISA {

// A matrix of scalars, by its strides.
struct Strided {
  const float* data;
  std::ptrdiff_t row_stride;
  std::ptrdiff_t step;
};

// Adds the product of `rows` rows of `a` and the `depth` tiles `b` to the first `columns` floats of each row of `c`.
template <int rows>
TFGATENET_INLINE void multiply_rows(Strided a, const Tile* b, int depth, float* c, std::ptrdiff_t stride, int columns) {
  Tile sums[rows];
  TFGATENET_UNROLL
  for (int r = 0; r < rows; ++r) {
    sums[r] = splat(0);
  }
  for (int k = 0; k < depth; ++k, a.data += a.step) {
    TFGATENET_UNROLL
    for (int r = 0; r < rows; ++r) {
      sums[r] += b[k] * a.data[r * a.row_stride];
    }
  }
  TFGATENET_UNROLL
  for (int r = 0; r < rows; ++r, c += stride) {
    if (columns == kTileSamples) {
      store(c, load(c) + sums[r]);
    } else {
      float partial[kTileSamples];
      store(partial, sums[r]);
      for (int j = 0; j < columns; ++j) {
        c[j] += partial[j];
      }
    }
  }
}

inline void multiply(Strided a, int rows, const Tile* b, int depth, float* c, std::ptrdiff_t stride, int columns) {
  // As many rows as leave their sums in registers.
  constexpr int kRows = 12 / kParts;
  int r = 0;
  for (; r + kRows <= rows; r += kRows) {
    multiply_rows<kRows>({a.data + r * a.row_stride, a.row_stride, a.step}, b, depth, c + r * stride, stride, columns);
  }
  for (; r < rows; ++r) {
    multiply_rows<1>({a.data + r * a.row_stride, a.row_stride, a.step}, b, depth, c + r * stride, stride, columns);
  }
}

// A linear layer from every unit to every unit. Eigen would run at the baseline instruction set here.
class DenseStage final : public UnitStage {
 public:
  DenseStage(Workspace& workspace, int index)
      : UnitStage(workspace, index), deltas_(whole_runs(block_.width)), by_sample_(whole_runs(block_.width)) {}

  void forward() override {
    begin_forward();
    const std::ptrdiff_t width = block_.width;
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      for (int u = 0; u < width; ++u) {
        values_[tile][u] = splat(block_.biased ? parameters(slots_.bias)[u] : 0);
      }
    }
    // Sources outermost, so that the weights are read from memory once.
    for (int first = 0; first < input_width(0); first += kRun) {
      const Strided weights{parameters(slots_.weight) + first * width, 1, width};
      for (int tile = 0; tile < batch().tiles(); ++tile) {
        multiply(weights, block_.width, input(0, tile) + first, run_from(first, input_width(0)).size(),
                 values_[tile]->data(), kTileSamples, kTileSamples);
      }
    }
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      publish(tile, {0, block_.width});
    }
  }

  void backward() override {
    collect_all(deltas_);
    by_sample_.grow_to(batch().tiles());
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      for (int first = 0; first < block_.width; first += kRun) {
        const Tile* deltas = deltas_[tile] + first;
        transpose([=](int u) TFGATENET_LAMBDA { return deltas[u]; }, by_sample_[tile] + first);
        add_bias_gradient(run_from(first, block_.width), deltas, 1);
      }
    }
  }

  void attribute() override { collect_all_multipliers(deltas_); }

  void pull(int /*slot*/, int tile, Run units, Tile* sums) override {
    const std::ptrdiff_t width = block_.width;
    const std::size_t offset = slots_.weight + units.first * width;
    const Strided below{input(0, tile)[units.first].data(), kTileSamples, 1};
    for (int first = 0; !explaining() && first < width; first += kTileSamples) {
      multiply(below, units.size(), by_sample_[tile] + first, batch().samples_in(tile), gradient(offset) + first, width,
               std::min(kTileSamples, block_.width - first));
    }
    if (sums != nullptr) {
      for (int i = 0; i < units.size(); ++i) {
        sums[i] = splat(0);
      }
      multiply({parameters(offset), width, 1}, units.size(), deltas_[tile], block_.width, sums->data(), kTileSamples,
               kTileSamples);
    }
  }

 private:
  UnitTiles deltas_;
  UnitTiles by_sample_;  // deltas_ with each square of 32 units and 32 samples transposed.
};

}  // namespace tfgatenet::TFGATENET_ISA
