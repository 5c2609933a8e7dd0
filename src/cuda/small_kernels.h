#pragma once

// Values and gradients of the other blocks: features, dense, normalise, join, blend and attend. They are so small that
// what counts is the number of launches, which is three. A job is one unit.

#include "cuda/part.h"

namespace tfgatenet::cuda {

struct Small : Part {
  static constexpr int kMostInputs = 3;

  struct Moments {
    float mean = 0;
    float variance = 1;

    TFGATENET_INLINE float inverse_sd() const { return 1 / unit::square_root(variance + unit::kNormaliseEpsilon); }
  };

  BlockKind kind = BlockKind::dense;
  Activation activation = Activation::identity;
  bool biased = false;
  bool training = false;
  Values inputs[kMostInputs];
  Values at_inputs[kMostInputs];  // Those that are wanted.
  Values values;                  // Before dropout. SmallBackward replaces them by the gradient before the activation.

  TFGATENET_INLINE Quad input(const Site& site, int slot, int u, int sample) const {
    return inputs[slot].column(site.member, sample)[u];
  }

  // Of get(sample), over the batch. Each lane works it out for itself.
  template <class Get>
  TFGATENET_INLINE float batch_total(const Get& get) const {
    return sum_over<4>(0, frame.samples / Quad::kSize, [&](int q) { return get(q * Quad::kSize).total(); });
  }

  TFGATENET_INLINE Moments moments(const Site& site, int u) const {
    if (!training) {
      return {site.parameters[slots.mean + u], site.parameters[slots.variance + u]};
    }
    const float mean = batch_total([&](int s) { return input(site, 0, u, s) * frame.shares(site.member, s); });
    return {mean, batch_total([&](int s) {
              const Quad deviation = input(site, 0, u, s) - mean;
              return deviation * deviation * frame.shares(site.member, s);
            })};
  }

  // The units of a blend that one share serves, or those of the query that one head attends with.
  TFGATENET_INLINE int group() const {
    return kind == BlockKind::blend ? width / inputs[2].units : inputs[0].units / width;
  }
  TFGATENET_INLINE float score_scale() const { return 1 / unit::square_root(static_cast<float>(group())); }
};

struct SmallForward : Small {
  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int u) const {
    const Site site(frame, member);
    const Moments batch = kind == BlockKind::normalise ? moments(site, u) : Moments{};
    if (kind == BlockKind::normalise && training && team.lane == 0 && frame.size(member) > 0) {
      const auto size = static_cast<float>(frame.size(member));
      follow(site.parameters[slots.mean + u], batch.mean);
      follow(site.parameters[slots.variance + u], batch.variance * size / (size > 1 ? size - 1 : 1));
    }
    for_tiles(team, [&](int sample) {
      feed_head(site, u, sample, [&](int /*unit*/) {
        const Quad value = activate(activation, compute(site, u, sample, batch));
        values.column(member, sample)[u] = value;
        output.column(member, sample)[u] = value * keeps(site, u, sample);
        return value;
      });
    });
  }

  TFGATENET_INLINE static void follow(float& running, float current) {
    running = running * (1 - unit::kNormaliseMomentum) + current * unit::kNormaliseMomentum;
  }

  TFGATENET_INLINE Quad compute(const Site& site, int u, int sample, const Moments& batch) const {
    const auto in = [&](int slot, int v) { return input(site, slot, v, sample); };
    const float* weight = site.parameters + slots.weight;
    switch (kind) {
      case BlockKind::dense:
        return sum_over<4>(0, inputs[0].units, [&](int v) { return in(0, v) * weight[v * width + u]; }) +
               (biased ? site.parameters[slots.bias + u] : 0);
      case BlockKind::normalise:
        return (in(0, u) - batch.mean) * (batch.inverse_sd() * weight[u]) + site.parameters[slots.bias + u];
      case BlockKind::join: {
        int slot = 0;
        for (; u >= inputs[slot].units; ++slot) {
          u -= inputs[slot].units;
        }
        return in(slot, u);
      }
      case BlockKind::blend:
        return in(2, u / group()) * (in(0, u) - in(1, u)) + in(1, u);
      case BlockKind::attend:
        return sum_over<1>(u * group(), (u + 1) * group(), [&](int v) { return in(0, v) * (in(1, v) - in(2, v)); }) *
               score_scale();
      default:
        return frame.quad_cell(site.member, u, sample)[0];
    }
  }
};

struct SmallBackward : Small {
  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int u) const {
    const Site site(frame, member);
    const bool has_bias = kind == BlockKind::normalise || (kind == BlockKind::dense && biased);
    for_tiles(team, [&](int sample) {
      const Quad value = values.column(member, sample)[u];
      const Quad keep = keeps(site, u, sample);
      const Quad at_value = from_readers(team, site, u, sample, value * keep) * keep + from_head(site, u, sample);
      const Quad delta = activate_backward(activation, value, at_value);
      values.column(member, sample)[u] = delta;
      team.add(site.sums,
               {head_backward(team, site, u, sample, value), has_bias ? Term(slots.bias + u, delta) : Term()});
    });
  }
};

// Its jobs are the units of all inputs, side by side.
struct SmallPull : Small {
  TFGATENET_INLINE Grid grid() const { return {frame.members, inputs[0].units + inputs[1].units + inputs[2].units}; }

  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int job) const {
    const Site site(frame, member);
    int slot = 0;
    int u = job;
    for (; u >= inputs[slot].units; ++slot) {
      u -= inputs[slot].units;
    }
    const auto set = [&](const auto& gradient) {
      for_tiles(team, [&](int sample) {
        const Quad at_input = gradient(sample);
        if (at_inputs[slot]) {
          at_inputs[slot].column(member, sample)[u] = at_input;
        }
      });
    };
    if (kind == BlockKind::normalise) {
      const Moments batch = moments(site, u);
      const auto standard = [&](int s) { return (input(site, 0, u, s) - batch.mean) * batch.inverse_sd(); };
      const float at_bias = batch_total([&](int s) { return delta(site, u, s); });
      const float at_weight = batch_total([&](int s) { return delta(site, u, s) * standard(s); });
      if (team.lane == 0) {
        site.sums[slots.weight + u] = at_weight;
      }
      // Each sample also moves the batch's mean and variance.
      set([&](int s) {
        const Quad through_moments = training ? frame.shares(member, s) * (standard(s) * at_weight + at_bias) : 0;
        return (delta(site, u, s) - through_moments) * (batch.inverse_sd() * site.parameters[slots.weight + u]);
      });
    } else if (kind == BlockKind::dense) {
      set([&](int sample) { return through_weights(team, site, u, sample); });
    } else {
      set([&](int sample) {
        return kind == BlockKind::join ? delta(site, job, sample) : fused(site, slot, u, sample);
      });
    }
  }

  TFGATENET_INLINE Quad delta(const Site& site, int u, int sample) const {
    return values.column(site.member, sample)[u];
  }

  template <class Team>
  TFGATENET_INLINE Quad through_weights(Team& team, const Site& site, int u, int sample) const {
    const Quad x = input(site, 0, u, sample);
    const std::size_t row = slots.weight + static_cast<std::size_t>(u) * width;
    Quad sum = 0;
    in_groups<4>(0, width, [&](int first, auto size) {
      Term terms[decltype(size)::value];
      for (int i = 0; i < size; ++i) {
        const Quad above = delta(site, first + i, sample);
        sum += above * site.parameters[row + first + i];
        terms[i] = Term(row + first + i, above * x);
      }
      team.add(site.sums, terms);
    });
    return sum;
  }

  TFGATENET_INLINE Quad fused(const Site& site, int slot, int u, int sample) const {
    const auto in = [&](int from, int v) { return input(site, from, v, sample); };
    if (kind == BlockKind::attend) {
      const Quad other = slot == 0 ? in(1, u) - in(2, u) : in(0, u);
      return delta(site, u / group(), sample) * other * (slot == 2 ? -score_scale() : score_scale());
    }
    if (slot == 2) {
      return sum_over<1>(u * group(), (u + 1) * group(),
                         [&](int v) { return delta(site, v, sample) * (in(0, v) - in(1, v)); });
    }
    return delta(site, u, sample) * (slot == 0 ? in(2, u / group()) : 1 - in(2, u / group()));
  }
};

}  // namespace tfgatenet::cuda
