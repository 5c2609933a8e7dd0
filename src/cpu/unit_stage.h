#pragma once

#include "cpu/stage.h"

namespace tfgatenet::TFGATENET_ISA {

using unit::with_activation;

// A stage that stores all its units. It owns what they have in common: activation, head and dropout.
class UnitStage : public Stage {
 public:
  UnitStage(Workspace& workspace, int index)
      : Stage(workspace, index), values_(whole_runs(block_.width)), dropped_(block_.width) {}

  const Tile* output(int tile) const final { return dropping() ? dropped_[tile] : values_[tile]; }
  const Tile* stored(UnitValue kind) const override { return kind == UnitValue::activation ? values_[0] : nullptr; }

 protected:
  void begin_forward() {
    values_.grow_to(batch().tiles());
    before_.grow_to(explaining() ? 1 : 0);
    if (dropping()) {
      dropped_.grow_to(batch().tiles());
      draw_dropout(block_.width);
    }
    for (int k = 0; k < head_outputs(); ++k) {
      for (int tile = 0; tile < batch().tiles(); ++tile) {
        store(logits(tile, k), load(logits(tile, k)) + parameters(slots_.head_bias)[k]);
      }
    }
  }

  // Finishes `units`, whose values before the activation are in values_.
  void publish(int tile, Run units) {
    const bool drop = dropping();
    const std::uint32_t* bits = drop ? kept(tile) : nullptr;
    const float scale = kept_scale();
    Tile* values = values_[tile];
    Tile* dropped = drop ? dropped_[tile] : nullptr;
    for (int u = units.first; explaining() && u < units.end; ++u) {
      before_[0][u] = values[u];
    }
    with_activation(block_.activation, [&](auto kind) {
      for (int u = units.first; (drop || kind() != Activation::identity) && u < units.end; ++u) {
        const Tile value = unit::activate<kind()>(values[u]);
        values[u] = value;
        if (drop) {
          dropped[u] = where_set(bits[u], value * scale);
        }
      }
    });
    for (int k = 0; k < head_outputs(); ++k) {
      const float* weight = head_weights(k);
      Tile sum = load(logits(tile, k));
      for (int u = units.first; u < units.end; ++u) {
        sum += values[u] * weight[u];
      }
      store(logits(tile, k), sum);
    }
  }

  // Calls use(u, gradient) with the gradient before the activation of each of `units`, at most kRun of them.
  // `pulled` is room for as many tiles.
  template <class Use>
  TFGATENET_INLINE void collect_each(int tile, Run units, Tile* pulled, const Use& use) {
    pull_from_readers(tile, units, pulled);
    const Tile* values = values_[tile];
    const std::uint32_t* bits = dropping() ? kept(tile) : nullptr;
    const float scale = kept_scale();
    const Activation activation = block_.activation;
    const int heads = head_outputs();
    const float* weight = head_weights(0);
    const float* at_logits = heads > 0 ? logit_gradient(tile) : nullptr;
    const std::ptrdiff_t head_stride = batch().tiles() * kTileSamples;
    const int width = block_.width;
    Vec* products = unit_sums_.vectors();
    for (int u = units.first, i = 0; u < units.end; ++u, ++i) {
      const Tile value = values[u];
      Tile sum = pulled[i];
      if (bits != nullptr) {
        sum = where_set(bits[u], sum * scale);
      }
      for (int k = 0; k < heads; ++k) {
        const Tile at_logit = load(at_logits + k * head_stride);
        products[k * kRun + i] = fold(value * at_logit);
        sum += at_logit * weight[k * width + u];
      }
      with_activation(activation,
                      [&](auto kind) TFGATENET_LAMBDA { sum = unit::activate_backward<kind()>(value, sum); });
      use(u, sum);
    }
    for (int k = 0; k < heads; ++k) {
      unit_sums_.add_to(gradient(slots_.head_weight) + k * block_.width + units.first, units.size(), k * kRun);
      gradient(slots_.head_bias)[k] += units.first == 0 ? total(load(logit_gradient(tile, k))) : 0;
    }
  }

  // Sets sums[0] onwards to those gradients.
  void collect(int tile, Run units, Tile* sums) {
    if (dropping() || block_.has_head() || block_.activation != Activation::identity) {
      collect_each(tile, units, sums,
                   [=](int u, const Tile& delta) TFGATENET_LAMBDA { sums[u - units.first] = delta; });
    } else {
      pull_from_readers(tile, units, sums);
    }
  }

  // Of a linear layer. The gradients at its sums lie `stride` tiles apart.
  void add_bias_gradient(Run units, const Tile* deltas, int stride) {
    if (block_.biased) {
      Vec* folded = unit_sums_.vectors();
      for (int i = 0; i < units.size(); ++i, deltas += stride) {
        folded[i] = fold(*deltas);
      }
      unit_sums_.add_to(gradient(slots_.bias) + units.first, units.size());
    }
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

  // Credits `units`, at most kRun of them, and sets sums[0] onwards to the multipliers before their activation.
  void collect_multipliers(Run units, Tile* sums) {
    const auto& sample = twin<UnitStage>();
    const Tile* values = values_[0];
    Tile changes[kRun];
    for (int u = units.first; u < units.end; ++u) {
      changes[u - units.first] = of_sample(sample.values_[0][u]) - values[u];
    }
    if (block_.kind == BlockKind::features) {
      pull_and_credit_readers(units, changes, sums);
    } else {
      pull_from_readers(0, units, sums);
    }
    Vec* products = unit_sums_.vectors();
    with_activation(block_.activation, [&](auto kind) {
      for (int u = units.first, i = 0; u < units.end; ++u, ++i) {
        for (int k = 0; k < head_outputs(); ++k) {
          sums[i] += load(logit_gradient(0, k)) * head_weights(k)[u];
        }
        products[i] = fold(sums[i] * changes[i]);
        if constexpr (kind() != Activation::identity) {
          sums[i] = sums[i] * unit::rescale<kind()>(of_sample(sample.before_[0][u]), before_[0][u],
                                                    of_sample(sample.values_[0][u]), values[u]);
        }
      }
    });
    unit_sums_.add_to(attributions(spans().units) + units.first, units.size());
  }

  void collect_all_multipliers(UnitTiles& multipliers) {
    multipliers.grow_to(1);
    for (int first = 0; first < block_.width; first += kRun) {
      collect_multipliers(run_from(first, block_.width), multipliers[0] + first);
    }
  }

  UnitTiles values_;

 private:
  const float* head_weights(int k) const { return parameters(slots_.head_weight) + k * block_.width; }

  UnitTiles dropped_;
  UnitTiles before_{block_.width};  // Values before the activation, kept only when explaining.
  LaneSums unit_sums_{kRun * graph().outputs};
};

}  // namespace tfgatenet::TFGATENET_ISA
