#pragma once

#include "cpu/unit_stage.h"

namespace tfgatenet::TFGATENET_ISA {

// A block with several inputs and no weights.
class FusionStage : public UnitStage {
 public:
  FusionStage(Workspace& workspace, int index) : UnitStage(workspace, index), deltas_(block_.width) {}

  void forward() final {
    begin_forward();
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      fuse(tile, values_[tile]);
      publish(tile, {0, block_.width});
    }
  }

  void backward() final { collect_all(deltas_); }
  void attribute() final { collect_all_multipliers(deltas_); }

  void pull(int slot, int tile, Run units, Tile* sums) final {
    if (sums != nullptr) {
      set_gradients(slot, tile, units, deltas_[tile], sums);
    }
  }

 protected:
  // A fusion is linear in each input, so its multipliers are its gradients midway between sample and reference.
  struct Factors {
    const FusionStage& stage;
    const Tile* values;
    const Tile* twins;  // Null unless explaining.

    TFGATENET_INLINE Tile operator[](int u) const {
      return twins != nullptr ? unit::midpoint(stage.of_sample(twins[u]), values[u]) : values[u];
    }
  };

  Factors factors(int slot, int tile) const {
    return {*this, input(slot, tile), explaining() ? twin_input(slot) : nullptr};
  }

 private:
  virtual void fuse(int tile, Tile* values) const = 0;

  // Sets sums[0] onwards to the gradient at `units` of input number `slot`.
  virtual void set_gradients(int slot, int tile, Run units, const Tile* deltas, Tile* sums) const = 0;

  UnitTiles deltas_;
};

class JoinStage final : public FusionStage {
 public:
  using FusionStage::FusionStage;

 private:
  void fuse(int tile, Tile* values) const override {
    for (int slot = 0; slot < static_cast<int>(block_.inputs.size()); ++slot) {
      const Tile* from = input(slot, tile);
      for (int u = 0; u < input_width(slot); ++u) {
        *values++ = from[u];
      }
    }
  }

  void set_gradients(int slot, int /*tile*/, Run units, const Tile* deltas, Tile* sums) const override {
    for (int earlier = 0; earlier < slot; ++earlier) {
      deltas += input_width(earlier);
    }
    for (int u = units.first; u < units.end; ++u) {
      *sums++ = deltas[u];
    }
  }
};

class BlendStage final : public FusionStage {
 public:
  using FusionStage::FusionStage;

 private:
  void fuse(int tile, Tile* values) const override {
    const Tile* p = input(0, tile);
    const Tile* s = input(1, tile);
    const Tile* share = input(2, tile);
    for (int u = 0; u < block_.width; ++u) {
      values[u] = share[u / group_] * (p[u] - s[u]) + s[u];
    }
  }

  void set_gradients(int slot, int tile, Run units, const Tile* deltas, Tile* sums) const override {
    const Factors p = factors(0, tile);
    const Factors s = factors(1, tile);
    const Factors share = factors(2, tile);
    for (int u = units.first; u < units.end; ++u, ++sums) {
      if (slot == 0) {
        *sums = deltas[u] * share[u / group_];
      } else if (slot == 1) {
        *sums = deltas[u] * (1.0F - share[u / group_]);
      } else {
        *sums = splat(0);
        for (int v = u * group_; v < (u + 1) * group_; ++v) {
          *sums += deltas[v] * (p[v] - s[v]);
        }
      }
    }
  }

  int group_ = block_.width / input_width(2);
};

// Over two keys, a softmax is the sigmoid of the difference of their scores: the block's activation.
class AttendStage final : public FusionStage {
 public:
  using FusionStage::FusionStage;

 private:
  void fuse(int tile, Tile* values) const override {
    const Tile* query = input(0, tile);
    const Tile* p = input(1, tile);
    const Tile* s = input(2, tile);
    for (int head = 0; head < block_.width; ++head) {
      Tile score = splat(0);
      for (int u = head * group_; u < (head + 1) * group_; ++u) {
        score += query[u] * (p[u] - s[u]);
      }
      values[head] = score * scale_;
    }
  }

  void set_gradients(int slot, int tile, Run units, const Tile* deltas, Tile* sums) const override {
    const Factors query = factors(0, tile);
    const Factors p = factors(1, tile);
    const Factors s = factors(2, tile);
    for (int u = units.first; u < units.end; ++u) {
      *sums++ = deltas[u / group_] * (slot == 0 ? p[u] - s[u] : query[u]) * (slot == 2 ? -scale_ : scale_);
    }
  }

  int group_ = input_width(0) / block_.width;
  float scale_ = 1 / std::sqrt(static_cast<float>(group_));
};

}  // namespace tfgatenet::TFGATENET_ISA
