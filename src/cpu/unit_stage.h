#pragma once

#include "cpu/stage.h"

namespace tfgatenet::TFGATENET_ISA {

using unit::with_activation;

// A stage that stores all its units. It owns what they have in common: activation, head and dropout.
class UnitStage : public Stage {
 public:
  UnitStage(Workspace& workspace, int index) : Stage(workspace, index), values_(block_.width), dropped_(block_.width) {}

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

  // Sets sums[0] onwards to the gradient before the activation of `units`, at most kRun of them.
  void collect(int tile, Run units, Tile* sums) {
    pull_from_readers(tile, units, sums);
    const Tile* values = values_[tile] + units.first;
    if (dropping()) {
      const std::uint32_t* bits = kept(tile) + units.first;
      const float scale = kept_scale();
      for (int i = 0; i < units.size(); ++i) {
        sums[i] = where_set(bits[i], sums[i] * scale);
      }
    }
    Vec* products = head_sums_.vectors();
    for (int k = 0; k < head_outputs(); ++k) {
      const float* weight = head_weights(k) + units.first;
      const Tile at_logit = load(logit_gradient(tile, k));
      for (int i = 0; i < units.size(); ++i) {
        products[i] = fold(values[i] * at_logit);
        sums[i] += at_logit * weight[i];
      }
      head_sums_.add_to(gradient(slots_.head_weight) + k * block_.width + units.first, units.size());
      gradient(slots_.head_bias)[k] += units.first == 0 ? total(at_logit) : 0;
    }
    with_activation(block_.activation, [&](auto kind) {
      for (int i = 0; kind() != Activation::identity && i < units.size(); ++i) {
        sums[i] = unit::activate_backward<kind()>(values[i], sums[i]);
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
    Vec* products = head_sums_.vectors();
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
    head_sums_.add_to(attributions(spans().units) + units.first, units.size());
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
  LaneSums head_sums_{kRun};
};

}  // namespace tfgatenet::TFGATENET_ISA
