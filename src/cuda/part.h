#pragma once

// What the kernels of all blocks have in common: dropout, the head, and the gradient from the blocks above.

#include "core/attribution.h"
#include "core/network.h"
#include "cuda/frame.h"

namespace tfgatenet::cuda {

// A masked block after its backward kernel, as the block below sees it.
struct Reader {
  Links outgoing;
  std::size_t weight = 0;  // Its slot.
  Values at_weighted;
  Values at_plain;  // If gated.

  // The gradient at a unit below. Adds term(edge, gradient at its weighted sum, gradient along it) for each edge.
  template <class Team, class MakeTerm>
  TFGATENET_INLINE Quad pull(Team& team, const Site& site, int unit, int sample, const MakeTerm& term) const {
    const Links links = outgoing.of(site.problem);
    const Column weighted = at_weighted.column(site.member, sample);
    const Column plain = at_plain.column(site.member, sample);
    Quad sum = 0;
    in_groups<4>(links.start[unit], links.start[unit + 1], [&](int first, auto size) {
      Term terms[decltype(size)::value];
      for (int i = 0; i < size; ++i) {
        const int to = links.other[first + i];
        const Quad at_sum = weighted[to];
        const Quad along = at_sum * site.parameters[weight + first + i] + (at_plain ? plain[to] : Quad(0));
        sum += along;
        terms[i] = term(first + i, at_sum, along);
      }
      team.add(site.sums, terms);
    });
    return sum;
  }

  // With the gradients of the weights, for a unit whose output was `value`.
  template <class Team>
  TFGATENET_INLINE Quad pull_gradient(Team& team, const Site& site, int unit, int sample, Quad value) const {
    return pull(team, site, unit, sample,
                [&](int edge, Quad at_sum, Quad /*along*/) { return Term(weight + edge, value * at_sum); });
  }
};

struct Part {
  Frame frame;
  Slots slots;
  BlockSpans spans;
  Runs runs;
  int width = 0;
  Values output;     // After dropout. Only the units that are read.
  Values at_output;  // Empty if nothing reads the block, or if there is a `reader`.
  Reader reader;     // A sole reader's gradient is pulled where it is needed, and never stored.

  int outputs = 0;  // Of its head.
  int first_logit = 0;
  Values head_parts;  // Shares of the logits, for AddRows. The block has rows from `first_part` for its first output.
  int first_part = 0;
  int part_stride = 0;

  const std::uint32_t* kept = nullptr;  // The block's first unit in DrawDropout's bits, or null.
  int kept_stride = 0;
  float kept_scale = 1;

  TFGATENET_INLINE Grid grid() const { return {frame.members, runs.count}; }
  TFGATENET_INLINE int channels() const { return frame.cells.channels; }

  // What dropout multiplies by, for the four samples from `sample` on, as far as they are in its tile.
  TFGATENET_INLINE Quad keeps(const Site& site, int unit, unsigned sample) const {
    if (kept == nullptr) {
      return 1;
    }
    const Index tile = static_cast<Index>(site.member) * (frame.samples / kTileSamples) + sample / kTileSamples;
    const std::uint32_t bits = kept[tile * kept_stride + unit] >> (sample % kTileSamples);
    return Quad::of([&](int i) { return ((bits >> i) & 1U) != 0 ? kept_scale : 0; });
  }

  TFGATENET_INLINE std::size_t head_slot(int k, int unit) const { return slots.head_weight + k * width + unit; }
  TFGATENET_INLINE float head_weight(const Site& site, int k, int unit) const {
    return k < outputs ? site.parameters[head_slot(k, unit)] : 0;
  }
  TFGATENET_INLINE Quad at_logit(const Site& site, int k, int sample) const {
    return frame.at_logits.column(site.member, sample)[first_logit + k];
  }

  // Sets a run's shares of the logits, from value(unit), which it calls once for each unit. Run 0 bears the bias.
  template <class Value>
  TFGATENET_INLINE void feed_head(const Site& site, int run, int sample, const Value& value) const {
    const Column parts = head_parts.column(site.member, sample);
    const auto bias = [&](int k) { return run == 0 && k < outputs ? site.parameters[slots.head_bias + k] : 0; };
    for (int k = 1; k < outputs; ++k) {
      parts[first_part + k * part_stride + run] = bias(k);
    }
    Quad logit = bias(0);
    for (int unit = runs.start[run], end = runs.start[run + 1]; unit < end; ++unit) {
      const float weight = head_weight(site, 0, unit);
      const Quad own = value(unit);
      logit += own * weight;
      for (int k = 1; k < outputs; ++k) {
        parts[first_part + k * part_stride + run] += own * head_weight(site, k, unit);
      }
    }
    if (outputs > 0) {
      parts[first_part + run] = logit;
    }
  }

  TFGATENET_INLINE Quad from_head(const Site& site, int unit, int sample) const {
    Quad sum = outputs > 0 ? at_logit(site, 0, sample) * head_weight(site, 0, unit) : 0;
    for (int k = 1; k < outputs; ++k) {
      sum += at_logit(site, k, sample) * head_weight(site, k, unit);
    }
    return sum;
  }

  TFGATENET_INLINE Quad stored_gradient(const Site& site, int unit, int sample) const {
    return unit < at_output.units ? at_output.column(site.member, sample)[unit] : Quad(0);
  }

  // The gradient at the output of a unit, which was `dropped`.
  template <class Team>
  TFGATENET_INLINE Quad from_readers(Team& team, const Site& site, int unit, int sample, Quad dropped) const {
    return reader.at_weighted ? reader.pull_gradient(team, site, unit, sample, dropped)
                              : stored_gradient(site, unit, sample);
  }

  // When explaining.
  TFGATENET_INLINE Quad multiplier_at(const Site& site, int unit, int sample) const {
    const Quad read = unit < at_output.units ? stored_gradient(site, unit, sample) * keeps(site, unit, sample) : 0;
    return read + from_head(site, unit, sample);
  }

  // The gradient of the head at a unit. The term of the first output is returned, to be added along with others.
  template <class Team>
  TFGATENET_INLINE Term head_backward(Team& team, const Site& site, int unit, int sample, Quad value) const {
    for (int k = 0; unit == 0 && k < outputs; ++k) {
      team.add(site.sums, {Term(slots.head_bias + k, at_logit(site, k, sample))});
    }
    for (int k = 1; k < outputs; ++k) {
      team.add(site.sums, {Term(head_slot(k, unit), at_logit(site, k, sample) * value)});
    }
    return outputs > 0 ? Term(head_slot(0, unit), at_logit(site, 0, sample) * value) : Term();
  }

  // Over all samples.
  TFGATENET_INLINE float total_at_logit(const Site& site, int k) const {
    return sum_over(0, frame.samples / Quad::kSize, [&](int q) { return at_logit(site, k, q * Quad::kSize).total(); });
  }

  // Calls use(the first of the lane's four samples) for each tile.
  template <class Team, class Use>
  TFGATENET_INLINE void for_tiles(const Team& team, const Use& use) const {
    for (int sample = team.lane * Quad::kSize; sample < frame.samples; sample += kTileSamples) {
      use(sample);
    }
  }

  // Calls use(unit, sample) for the units of a run, in each tile.
  template <class Team, class Use>
  TFGATENET_INLINE void for_run(const Team& team, int run, const Use& use) const {
    for_tiles(team, [&](int sample) {
      for (int unit = runs.start[run], end = runs.start[run + 1]; unit < end; ++unit) {
        use(unit, sample);
      }
    });
  }
};

}  // namespace tfgatenet::cuda
