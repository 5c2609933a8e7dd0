#pragma once

#include "cpu/stage.h"

namespace tfgatenet::TFGATENET_ISA {

// Calls `use` with the activation as a compile-time constant.
template <class Use>
TFGATENET_INLINE void with_activation(Activation kind, const Use& use) {
  switch (kind) {
    case Activation::identity:
      return use(std::integral_constant<Activation, Activation::identity>());
    case Activation::tanh:
      return use(std::integral_constant<Activation, Activation::tanh>());
    case Activation::relu:
      return use(std::integral_constant<Activation, Activation::relu>());
    case Activation::sigmoid:
      return use(std::integral_constant<Activation, Activation::sigmoid>());
  }
}

// A stage that stores all its units. It owns what they have in common: activation, head and dropout.
class UnitStage : public Stage {
 public:
  UnitStage(Workspace& workspace, int index) : Stage(workspace, index), values_(block_.width), dropped_(block_.width) {}

  const Tile* output(int tile) const final { return dropping() ? dropped_[tile] : values_[tile]; }

 protected:
  void begin_forward() {
    values_.grow_to(batch().tiles());
    if (dropping()) {
      dropped_.grow_to(batch().tiles());
      draw_dropout(block_.width);
    }
    for (int tile = 0; block_.has_head() && tile < batch().tiles(); ++tile) {
      store(logits(tile), splat(*parameters(slots_.head_bias)));
    }
  }

  // Finishes `units`, whose values before the activation are in values_.
  void publish(int tile, Run units) {
    Tile* values = values_[tile];
    with_activation(block_.activation, [&](auto kind) {
      for (int u = units.first; kind() != Activation::identity && u < units.end; ++u) {
        put(values[u], unit::activate<kind()>(values[u]));
      }
    });
    if (block_.has_head()) {
      const float* weight = parameters(slots_.head_weight);
      Tile sum = load(logits(tile));
      for (int u = units.first; u < units.end; ++u) {
        sum += values[u] * weight[u];
      }
      store(logits(tile), sum);
    }
    if (dropping()) {
      const std::uint32_t* bits = kept(tile);
      const float scale = kept_scale();
      Tile* dropped = dropped_[tile];
      for (int u = units.first; u < units.end; ++u) {
        put(dropped[u], where_set(bits[u], values[u] * scale));
      }
    }
  }

  // Sets sums[0] onwards to the gradient before the activation of `units`, at most kRun of them.
  void collect(int tile, Run units, Tile* sums) {
    const Tile* values = values_[tile] + units.first;
    const int count = units.size();
    pull_from_readers(tile, units, sums);
    if (dropping()) {
      const std::uint32_t* bits = kept(tile) + units.first;
      const float scale = kept_scale();
      for (int i = 0; i < count; ++i) {
        put(sums[i], where_set(bits[i], sums[i] * scale));
      }
    }
    if (block_.has_head()) {
      add_head_gradient(tile, units, sums);
    }
    with_activation(block_.activation, [&](auto kind) {
      for (int i = 0; kind() != Activation::identity && i < count; ++i) {
        put(sums[i], unit::activate_backward<kind()>(values[i], sums[i]));
      }
    });
  }

  // Collects the gradient of every unit and sample.
  void collect_all(UnitTiles& deltas) {
    deltas.grow_to(batch().tiles());
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      for (int first = 0; first < block_.width; first += kRun) {
        collect(tile, run_from(first, block_.width), deltas[tile] + first);
      }
    }
  }

  UnitTiles values_;

 private:
  void add_head_gradient(int tile, Run units, Tile* sums) {
    const Tile* values = values_[tile] + units.first;
    const float* weight = parameters(slots_.head_weight) + units.first;
    const Tile at_logit = load(logit_gradient(tile));
    Vec* products = head_sums_.vectors();
    for (int i = 0; i < units.size(); ++i) {
      products[i] = fold(values[i] * at_logit);
      sums[i] += at_logit * weight[i];
    }
    head_sums_.add_to(gradient(slots_.head_weight) + units.first, units.size());
    if (units.first == 0) {
      *gradient(slots_.head_bias) += total(at_logit);
    }
  }

  UnitTiles dropped_;
  LaneSums head_sums_{kRun};
};

}  // namespace tfgatenet::TFGATENET_ISA
