#pragma once

#include "cpu/unit_stage.h"

namespace tfgatenet::TFGATENET_ISA {

// A linear layer along edges. With a gate, the weighted sum and the gate's plain sum share one walk over the edges.
template <bool gated>
class MaskedStage final : public UnitStage {
 public:
  MaskedStage(Workspace& workspace, int index)
      : UnitStage(workspace, index),
        incoming_(group_edges(block_.edges.to, block_.edges.from, block_.width)),
        outgoing_(group_edges(block_.edges.from, block_.edges.to, input_width(0))),
        sums_(kSums * block_.width),
        gates_(gated ? block_.width : 0),
        edge_sums_(most_edges_in_a_run()) {
    for (int u = 0; gated && u < block_.width; ++u) {
      plain_scale_.push_back(1 / (graph().gate.temperature * static_cast<float>(std::max(incoming_.degree(u), 1))));
    }
  }

  void forward() override {
    begin_forward();
    sums_.grow_to(batch().tiles());
    gates_.grow_to(batch().tiles());
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      for (int first = 0; first < block_.width; first += kRun) {
        const Run units = run_from(first, block_.width);
        sum_inputs(tile, units);
        if constexpr (gated) {
          apply_gates(tile, units);
        }
        publish(tile, units);
      }
    }
  }

  void backward() override {
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      for (int first = 0; first < block_.width; first += kRun) {
        const Run units = run_from(first, block_.width);
        if constexpr (gated) {
          gates_backward(tile, units);
        } else {
          collect(tile, units, sums_[tile] + first);
        }
        add_bias_gradient(units, sums_[tile] + kSums * first, kSums);
      }
    }
  }

  void attribute() override {
    multipliers_.grow_to(1);
    for (int first = 0; first < block_.width; first += kRun) {
      const Run units = run_from(first, block_.width);
      if constexpr (gated) {
        collect_multipliers(units, collected_);
        gate_multipliers(units);
      } else {
        collect_multipliers(units, multipliers_[0] + first);
      }
    }
  }

  const Tile* stored(UnitValue kind) const override {
    return gated && kind == UnitValue::gate ? gates_[0] : UnitStage::stored(kind);
  }

  void pull(int /*slot*/, int tile, Run units, Tile* sums) override {
    if (explaining() && spans().edges.size > 0) {
      pull_edges<true, ForEdges::attributions>(tile, units, sums);
    } else if (explaining()) {
      pull_edges<true, ForEdges::nothing>(tile, units, sums);
    } else if (sums == nullptr) {
      pull_edges<false, ForEdges::gradients>(tile, units, sums);
    } else {
      pull_edges<true, ForEdges::gradients>(tile, units, sums);
    }
  }

 private:
  enum class ForEdges { gradients, attributions, nothing };

  static constexpr int kSums = gated ? 2 : 1;

  int most_edges_in_a_run() const {
    int most = 0;
    for (int first = 0; first < input_width(0); first += kRun) {
      most = std::max(most, outgoing_.start[run_from(first, input_width(0)).end] - outgoing_.start[first]);
    }
    return most;
  }

  void sum_inputs(int tile, Run units) {
    const Tile* below = input(0, tile);
    const float* weight = parameters(slots_.weight);
    const float* bias = block_.biased ? parameters(slots_.bias) : nullptr;
    const int* start = incoming_.start.data();
    const int* source = incoming_.other.data();
    const int* edge = incoming_.edge.data();
    Tile* out = gated ? sums_[tile] : values_[tile];
    for (int u = units.first; u < units.end; ++u) {
      Tile weighted = splat(bias != nullptr ? bias[u] : 0);
      Tile plain = splat(0);
      for (std::ptrdiff_t e = start[u], end = start[u + 1]; e < end; ++e) {
        const Tile h = below[source[e]];
        weighted += h * weight[edge[e]];
        plain += h;
      }
      out[kSums * u] = weighted;
      if constexpr (gated) {
        out[kSums * u + 1] = plain;
      }
    }
  }

  void apply_gates(int tile, Run units) {
    const float* scale = parameters(slots_.gate_scale);
    const float* shift = parameters(slots_.gate_shift);
    const float* plain_scale = plain_scale_.data();
    const float sharpness = 1 / graph().gate.temperature;
    const Tile* sums = sums_[tile];
    Tile* gates = gates_[tile];
    Tile* values = values_[tile];
    for (int u = units.first; u < units.end; ++u) {
      const Tile gate = unit::sigmoid(sums[2 * u + 1] * (scale[u] * plain_scale[u]) + shift[u] * sharpness);
      gates[u] = gate;
      values[u] = gate * sums[2 * u];
    }
  }

  // Replaces the two sums of each unit by the gradients at them.
  void gates_backward(int tile, Run units) {
    const GateSettings settings = graph().gate;
    const float* scale = parameters(slots_.gate_scale);
    const float* shift = parameters(slots_.gate_shift);
    const float* plain_scale = plain_scale_.data();
    const float sharpness = 1 / settings.temperature;
    const float gate_count = static_cast<float>(batch().size) * static_cast<float>(block_.width);
    const Tile share = first_lanes(batch().samples_in(tile)) / gate_count;
    const Tile* gates = gates_[tile];
    Tile* sums = sums_[tile];
    Vec* at_scale = scale_sums_.vectors();
    Vec* at_shift = shift_sums_.vectors();
    collect_each(tile, units, collected_, [=](int u, const Tile& delta) TFGATENET_LAMBDA {
      const int i = u - units.first;
      Tile& weighted = sums[2 * u];
      Tile& plain = sums[2 * u + 1];
      const float slope = scale[u] * plain_scale[u];
      const Tile logit = plain * slope + shift[u] * sharpness;
      const Tile at_logit = unit::gate_backward(gates[u], logit, weighted, delta, share, settings);
      at_scale[i] = fold(at_logit * plain) * plain_scale[u];
      at_shift[i] = fold(at_logit) * sharpness;
      plain = at_logit * slope;
      weighted = delta * gates[u];
    });
    scale_sums_.add_to(gradient(slots_.gate_scale) + units.first, units.size());
    shift_sums_.add_to(gradient(slots_.gate_shift) + units.first, units.size());
  }

  // Sets the multipliers at the two sums of each unit.
  void gate_multipliers(Run units) {
    const auto& sample = twin<MaskedStage>();
    const float* scale = parameters(slots_.gate_scale);
    const float* shift = parameters(slots_.gate_shift);
    const float sharpness = 1 / graph().gate.temperature;
    for (int u = units.first, i = 0; u < units.end; ++u, ++i) {
      const Tile* sums = sums_[0] + 2 * u;
      const Tile* sample_sums = sample.sums_[0] + 2 * u;
      const Tile sample_gate = of_sample(sample.gates_[0][u]);
      const float slope = scale[u] * plain_scale_[u];
      const float offset = shift[u] * sharpness;
      const Tile through_gate = unit::rescale<Activation::sigmoid>(of_sample(sample_sums[1]) * slope + offset,
                                                                   sums[1] * slope + offset, sample_gate, gates_[0][u]);
      multipliers_[0][2 * u] = collected_[i] * unit::midpoint(sample_gate, gates_[0][u]);
      multipliers_[0][2 * u + 1] =
          collected_[i] * unit::midpoint(of_sample(sample_sums[0]), sums[0]) * through_gate * slope;
    }
  }

  template <bool to_input, ForEdges wanted>
  void pull_edges(int tile, Run units, Tile* sums) {
    const Tile* below = input(0, tile);
    const Tile* sample = wanted == ForEdges::attributions ? twin_input(0) : nullptr;
    const Tile* deltas = wanted == ForEdges::gradients ? sums_[tile] : multipliers_[0];
    const float* weight = parameters(slots_.weight);
    const int* start = outgoing_.start.data();
    const int* target = outgoing_.other.data();
    Vec* products = edge_sums_.vectors();
    std::ptrdiff_t e = start[units.first];
    for (int u = units.first; u < units.end; ++u) {
      const Tile h = wanted == ForEdges::attributions ? of_sample(sample[u]) - below[u] : below[u];
      Tile sum = splat(0);
      for (const std::ptrdiff_t end = start[u + 1]; e < end; ++e) {
        const Tile* delta = deltas + kSums * std::ptrdiff_t{target[e]};
        const Tile at_weighted = delta[0];
        const Tile along = gated ? at_weighted * weight[e] + delta[kSums - 1] : at_weighted * weight[e];
        sum += along;
        if constexpr (wanted != ForEdges::nothing) {
          *products++ = fold(h * (wanted == ForEdges::gradients ? at_weighted : along));
        }
      }
      if constexpr (to_input) {
        sums[u - units.first] = sum;
      }
    }
    if constexpr (wanted != ForEdges::nothing) {
      float* totals = wanted == ForEdges::gradients ? gradient(slots_.weight) : attributions(spans().edges);
      edge_sums_.add_to(totals + start[units.first], start[units.end] - start[units.first]);
    }
  }

  Adjacency incoming_;
  Adjacency outgoing_;
  std::vector<float> plain_scale_;  // 1 / (in-degree * temperature)
  UnitTiles sums_;                  // Each unit's weighted and plain sum; after backward(), the gradients at them.
  UnitTiles gates_;
  UnitTiles multipliers_{kSums * block_.width};
  LaneSums edge_sums_;
  LaneSums shift_sums_{kRun};
  LaneSums scale_sums_{kRun};
  Tile collected_[kRun] = {};
};

}  // namespace tfgatenet::TFGATENET_ISA
