#pragma once

// A linear layer along edges, with its gate, activation, head and dropout in one pass. The backward pass needs only
// each unit's two sums. The rest is cheaper to work out again than to fetch.

#include "cuda/part.h"

namespace tfgatenet::cuda {

struct Masked : Part {
  // What a unit's gate takes from the parameters.
  struct Gate {
    float per_input = 0;  // 1 / (in-degree * temperature)
    float slope = 0;      // Of the gate's logit in the plain sum.
    float offset = 0;
  };

  struct Unit {
    Quad weighted;
    Quad plain;
    Quad logit;
    Quad gate;
    Quad before;  // The activation.
    Quad value;
  };

  Links incoming;
  bool gated = false;
  bool biased = false;
  Activation activation = Activation::identity;
  GateSettings settings;
  Values input;
  Values weighted;  // If there will be a backward pass, which replaces both sums by the gradients at them.
  Values plain;     // Likewise, if gated.
  Values gates;     // If wanted.
  Values twin_weighted;
  Values twin_plain;

  TFGATENET_INLINE Gate gate_of(const Site& site, int u) const {
    if (!gated) {
      return {};
    }
    const int degree = incoming.of(site.problem).degree(u);
    const float per_input = 1 / (settings.temperature * static_cast<float>(degree > 1 ? degree : 1));
    return {per_input, site.parameters[slots.gate_scale + u] * per_input,
            site.parameters[slots.gate_shift + u] / settings.temperature};
  }

  TFGATENET_INLINE Unit evaluate(const Gate& gate, Quad weighted_sum, Quad plain_sum) const {
    const Quad logit = plain_sum * gate.slope + gate.offset;
    const Quad open = gated ? unit::sigmoid(logit) : 1;
    return {weighted_sum, plain_sum, logit, open, open * weighted_sum, activate(activation, open * weighted_sum)};
  }

  TFGATENET_INLINE Quad stored_plain(const Site& site, int u, int sample) const {
    return gated ? plain.column(site.member, sample)[u] : Quad(0);
  }

  TFGATENET_INLINE void store(const Site& site, int u, int sample, Quad weighted_sum, Quad plain_sum) const {
    if (weighted) {
      weighted.column(site.member, sample)[u] = weighted_sum;
    }
    if (plain) {
      plain.column(site.member, sample)[u] = plain_sum;
    }
  }
};

struct MaskedForward : Masked {
  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int run) const {
    const Site site(frame, member);
    const Links links = incoming.of(site.problem);
    for_tiles(team, [&](int sample) {
      const Column below = input.column(member, sample);
      feed_head(site, run, sample, [&](int u) {
        Quad weighted_sum = biased ? site.parameters[slots.bias + u] : 0;
        Quad plain_sum = 0;
        in_groups<4>(links.start[u], links.start[u + 1], [&](int first, auto size) {
          for (int i = 0; i < size; ++i) {
            const Quad h = below[links.other[first + i]];
            weighted_sum += h * site.parameters[slots.weight + links.edge[first + i]];
            plain_sum += h;
          }
        });
        const Quad keep = keeps(site, u, sample);
        const Unit it = evaluate(gate_of(site, u), weighted_sum, plain_sum);
        store(site, u, sample, weighted_sum, plain_sum);
        output.column(member, sample)[u] = it.value * keep;
        if (gates) {
          gates.column(member, sample)[u] = it.gate;
        }
        return it.value;
      });
    });
  }
};

struct MaskedBackward : Masked {
  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int run) const {
    const Site site(frame, member);
    for_run(team, run, [&](int u, int sample) {
      const Quad weighted_sum = weighted.column(member, sample)[u];
      const Quad plain_sum = stored_plain(site, u, sample);
      const Quad keep = keeps(site, u, sample);
      const Gate gate = gate_of(site, u);
      const Unit it = evaluate(gate, weighted_sum, plain_sum);
      const Quad at_value = from_readers(team, site, u, sample, it.value * keep) * keep + from_head(site, u, sample);
      const Quad at_before = activate_backward(activation, it.value, at_value);
      const Quad share = frame.shares(member, sample) * (1 / static_cast<float>(width));
      const Quad at_gate_logit = unit::gate_backward(it.gate, it.logit, it.weighted, at_before, share, settings);
      store(site, u, sample, at_before * it.gate, at_gate_logit * gate.slope);
      team.add(site.sums, {head_backward(team, site, u, sample, it.value),
                           biased ? Term(slots.bias + u, at_before * it.gate) : Term(),
                           gated ? Term(slots.gate_scale + u, at_gate_logit * it.plain * gate.per_input) : Term(),
                           gated ? Term(slots.gate_shift + u, at_gate_logit * (1 / settings.temperature)) : Term()});
    });
  }
};

struct MaskedAttribute : Masked {
  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int run) const {
    const Site site(frame, member);
    for_run(team, run, [&](int u, int sample) {
      const Gate gate = gate_of(site, u);
      const Unit a = evaluate(gate, twin_weighted(0, u, member), gated ? twin_plain(0, u, member) : 0);
      const Unit b = evaluate(gate, weighted.column(member, sample)[u], stored_plain(site, u, sample));
      Quad multiplier = multiplier_at(site, u, sample);
      team.add(site.sums, {Term(spans.units.offset + u, multiplier * (a.value - b.value))});
      unit::with_activation(activation, [&](auto kind) {
        if constexpr (decltype(kind)::value != Activation::identity) {
          multiplier = multiplier * unit::rescale<decltype(kind)::value>(a.before, b.before, a.value, b.value);
        }
      });
      const Quad through_gate = unit::rescale<Activation::sigmoid>(a.logit, b.logit, a.gate, b.gate) * gate.slope;
      store(site, u, sample, multiplier * unit::midpoint(a.gate, b.gate),
            multiplier * unit::midpoint(a.weighted, b.weighted) * through_gate);
    });
  }
};

// Takes gradients, or multipliers, back along the edges, for an input that does not pull them itself. Its runs are of
// the input's units, and its `reader` is the masked block.
struct MaskedPull : Part {
  Values input;
  Values twin_input;  // When explaining.
  Values at_input;    // If wanted.

  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int run) const {
    const Site site(frame, member);
    for_run(team, run, [&](int u, int sample) {
      const Quad h = input.column(member, sample)[u];
      const auto credit = [&](int edge, Quad /*at_sum*/, Quad along) {
        return spans.edges.size > 0 ? Term(spans.edges.offset + edge, (twin_input(0, u, member) - h) * along) : Term();
      };
      const Quad sum =
          twin_input ? reader.pull(team, site, u, sample, credit) : reader.pull_gradient(team, site, u, sample, h);
      if (at_input) {
        at_input.column(member, sample)[u] = sum;
      }
    });
  }
};

}  // namespace tfgatenet::cuda
