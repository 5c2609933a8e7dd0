#pragma once

#include "cpu/unit_stage.h"

namespace tfgatenet::TFGATENET_ISA {

// A block with several inputs and no weights. These are narrow, so they take one unit at a time.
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
    for (int u = units.first; sums != nullptr && u < units.end; ++u) {
      sums[u - units.first] = splat(0);
      add_gradient(slot, tile, u, deltas_[tile], sums[u - units.first]);
    }
  }

 protected:
  // A fusion is linear in each input, so its multipliers are its gradients midway between sample and reference.
  TFGATENET_INLINE Tile factor(int slot, int tile, int u) const {
    return explaining() ? unit::midpoint(of_sample(twin_input(slot)[u]), input(slot, tile)[u]) : input(slot, tile)[u];
  }

 private:
  virtual void fuse(int tile, Tile* values) const = 0;

  // Adds the gradient at unit `u` of input number `slot` to `sum`.
  virtual void add_gradient(int slot, int tile, int u, const Tile* deltas, Tile& sum) const = 0;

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

  void add_gradient(int slot, int /*tile*/, int u, const Tile* deltas, Tile& sum) const override {
    for (int earlier = 0; earlier < slot; ++earlier) {
      deltas += input_width(earlier);
    }
    sum += deltas[u];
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

  void add_gradient(int slot, int tile, int u, const Tile* deltas, Tile& sum) const override {
    if (slot == 0) {
      sum += deltas[u] * factor(2, tile, u / group_);
    } else if (slot == 1) {
      sum += deltas[u] * (1.0F - factor(2, tile, u / group_));
    } else {
      for (int v = u * group_; v < (u + 1) * group_; ++v) {
        sum += deltas[v] * (factor(0, tile, v) - factor(1, tile, v));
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

  void add_gradient(int slot, int tile, int u, const Tile* deltas, Tile& sum) const override {
    if (slot == 0) {
      sum += deltas[u / group_] * (factor(1, tile, u) - factor(2, tile, u)) * scale_;
    } else {
      sum += deltas[u / group_] * factor(0, tile, u) * (slot == 1 ? scale_ : -scale_);
    }
  }

  int group_ = input_width(0) / block_.width;
  float scale_ = 1 / std::sqrt(static_cast<float>(group_));
};

}  // namespace tfgatenet::TFGATENET_ISA
