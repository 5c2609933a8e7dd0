#pragma once

// The gene layer with its TF entry. Few genes are altered, so a gene is worked out at rest for whole tiles, and each
// cell then adds its change. Only the TFs' cues and the genes that an edge reads are ever stored.

#include "cuda/part.h"

namespace tfgatenet::cuda {

// A TF with many targets counts as several cues, so that no job is long.
struct Cues {
  static constexpr int kMostTargets = 16;

  Links targets;            // By cue.
  Links regulators;         // For each gene, its cues.
  const int* tf = nullptr;  // Problems by cues: the gene, or -1 for the cues that a problem does not need.

  TFGATENET_INLINE int count() const { return targets.units; }
  TFGATENET_INLINE int gene(const Site& site, int cue) const { return tf[site.problem * count() + cue]; }
};

struct Genes : Part {
  Cues cues;
  Values cue_values;
  Values twin_cues;  // When explaining.
  // By cue: its share of the gradient of the parameters from cue_weight to tf_scale, then its product with the gradient
  // at each logit.
  Values cue_parts;

  TFGATENET_INLINE float tf_scale(const Site& site) const {
    return cues.count() > 0 ? site.parameters[slots.tf_scale] : 0;
  }
  TFGATENET_INLINE const float* weights(const Site& site, int gene) const {
    return site.parameters + slots.weight + gene * channels();
  }
  TFGATENET_INLINE float bias(const Site& site, int gene) const { return site.parameters[slots.bias + gene]; }
  TFGATENET_INLINE float altered(const Site& site, int gene, const float* x) const {
    return unit::tanh(frame.cells.mix(x, weights(site, gene), bias(site, gene)));
  }
  TFGATENET_INLINE Quad mix(const QuadCell& x, const float* weight, float bias) const {
    return Quad::of([&](int i) { return frame.cells.mix(x.of[i], weight, bias); });
  }

  // The sum of get(cue) over the gene's regulators, scaled.
  template <class Get>
  TFGATENET_INLINE auto entry(const Site& site, int gene, const Get& get) const {
    const Links links = cues.regulators.of(site.problem);
    const auto along = [&](int e) { return get(links.other[e]); };
    return sum_over<4>(links.start[gene], links.start[gene + 1], along) * tf_scale(site);
  }

  // Credits a gene's channels for tanh of their mix, given the multiplier at that, and returns the credit in all.
  template <class Team>
  TFGATENET_INLINE Quad credit_channels(Team& team, const Site& site, int gene, int sample, const float* weight,
                                        float bias, Quad multiplier) const {
    const float* own = frame.cells.at(frame.twin_rows[site.member], gene);
    const QuadCell reference = frame.quad_cell(site.member, gene, sample);
    const float a = frame.cells.mix(own, weight, bias);
    const Quad b = mix(reference, weight, bias);
    const Quad at_mix = multiplier * unit::rescale<Activation::tanh, Quad>(a, b, unit::tanh(a), unit::tanh(b));
    Quad credit = 0;
    for (int c = 0; c < channels(); ++c) {
      const Quad share = at_mix * weight[c] * (own[c] - reference[c]);
      team.add(site.sums, {Term(spans.channels.offset + gene * channels() + c, share)});
      credit += share;
    }
    return credit;
  }

  TFGATENET_INLINE Quad cue_change(const Site& site, int cue, int sample) const {
    return twin_cues(0, cue, site.member) - cue_values.column(site.member, sample)[cue];
  }
};

struct CueForward : Genes {
  TFGATENET_INLINE Grid grid() const { return {frame.members, cues.count() * frame.samples}; }

  TFGATENET_INLINE void operator()(int member, int job) const {
    const Site site(frame, member);
    const int cue = job / frame.samples;
    const int sample = job % frame.samples;
    if (const int tf = cues.gene(site, cue); tf >= 0) {
      const float* x = frame.cells.at(frame.row(member, sample), tf);
      cue_values(member, cue, sample) =
          unit::tanh(frame.cells.mix(x, site.parameters + slots.cue_weight, site.parameters[slots.cue_bias]));
    }
  }
};

// As if no gene had a cell of its own.
struct GeneForward : Genes {
  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int run) const {
    const Site site(frame, member);
    for_tiles(team, [&](int sample) {
      const Column of_cues = cue_values.column(member, sample);
      feed_head(site, run, sample, [&](int gene) {
        const bool stored = gene < output.units;
        const Quad keep = stored ? keeps(site, gene, sample) : 0;
        const float own = bias(site, gene);
        const Quad value = entry(site, gene, [&](int cue) { return of_cues[cue]; }) + unit::tanh(own);
        if (stored) {
          output.column(member, sample)[gene] = value * keep;
        }
        return value;
      });
    });
  }
};

// What the cells change. Its strands have the rows of head_parts after those of the runs.
struct CellForward : Genes {
  TFGATENET_INLINE Grid grid() const { return {frame.members, frame.samples * Frame::kStrands}; }

  TFGATENET_INLINE void operator()(int member, int job) const {
    const Site site(frame, member);
    const int sample = job / Frame::kStrands;
    const int strand = job % Frame::kStrands;
    for (int k = 0; k == 0 || k < outputs; ++k) {
      float logit = 0;
      frame.for_strand(member, sample, strand, 0, width, [&](int gene, const float* x) {
        const float keep = k == 0 && gene < output.units ? keeps(site, gene, sample)[0] : 0;
        const float head = head_weight(site, k, gene);
        const float change = altered(site, gene, x) - unit::tanh(bias(site, gene));
        logit += change * head;
        if (keep != 0) {
          add_own(&output(member, gene, sample), change * keep);
        }
      });
      if (k < outputs) {
        head_parts(member, first_part + k * part_stride + runs.count + strand, sample) = logit;
      }
    }
  }
};

// Its runs are of the stored genes. It replaces their output by the gradient from their readers, and leaves the sum of
// that in the gradient of the bias for CellBackward.
struct GeneBackward : Genes {
  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int run) const {
    const Site site(frame, member);
    for_run(team, run, [&](int gene, int sample) {
      Quad& stored = output.column(member, sample)[gene];
      const Quad keep = keeps(site, gene, sample);
      const Quad at_gene = from_readers(team, site, gene, sample, stored) * keep;
      stored = at_gene;
      team.add(site.sums, {Term(slots.bias + gene, at_gene)});
    });
  }
};

struct CueBackward : Genes {
  TFGATENET_INLINE Grid grid() const { return {frame.members, cues.count()}; }

  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int cue) const {
    const Site site(frame, member);
    const int tf = cues.gene(site, cue);
    if (tf < 0) {
      return;
    }
    const Links links = cues.targets.of(site.problem);
    const int first = links.start[cue];
    const int end = links.start[cue + 1];
    float* part = &cue_parts(member, cue, 0);
    for_tiles(team, [&](int sample) {
      const QuadCell x = frame.quad_cell(member, tf, sample);
      const Quad value = cue_values.column(member, sample)[cue];
      const Column at_genes = output.column(member, sample);
      const auto at_target = [&](int e) { return links.other[e] < output.units ? at_genes[links.other[e]] : Quad(0); };
      Quad at_targets = sum_over<4>(first, end, at_target);
      for (int k = 0; k < outputs; ++k) {
        const Quad at_head = at_logit(site, k, sample);
        at_targets += at_head * sum_over(first, end, [&](int e) { return head_weight(site, k, links.other[e]); });
        team.add(part, {Term(channels() + 2 + k, at_head * value)});
      }
      const Quad at_mix = unit::activate_backward<Activation::tanh>(value, at_targets * tf_scale(site));
      for (int c = 0; c < channels(); ++c) {
        team.add(part, {Term(c, at_mix * x[c])});
      }
      team.add(part + channels(), {Term(0, at_mix), Term(1, at_targets * value)});
    });
  }
};

// Adds up the cues' shares of the gradient.
struct CueTotal : Genes {
  TFGATENET_INLINE Grid grid() const { return {frame.members, channels() + 2}; }

  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int item) const {
    const auto of_lane = [&](int i) { return cue_parts(member, i * kLanes + team.lane, item); };
    const float sum = sum_over<16>(0, runs_in(cues.count() - team.lane, kLanes), of_lane);
    const std::size_t shared = item == channels() ? slots.cue_bias : slots.tf_scale;
    team.add(Site(frame, member).sums, {Term(item < channels() ? slots.cue_weight + item : shared, {sum, 0, 0, 0})});
  }
};

// A thread for each gene: its gradients at rest, and what its cells change in them.
struct CellBackward : Genes {
  TFGATENET_INLINE Grid grid() const { return {frame.members, width}; }

  TFGATENET_INLINE void operator()(int member, int gene) const {
    const Site site(frame, member);
    const float resting = unit::tanh(bias(site, gene));
    float at_bias = unit::activate_backward<Activation::tanh>(resting, site.sums[slots.bias + gene]);
    // The gradient from the readers goes along with that of the first output.
    for (int k = 0; k == 0 || k < outputs; ++k) {
      const float head = head_weight(site, k, gene);
      const float at_logits = k < outputs ? total_at_logit(site, k) : 0;
      float at_head = resting * at_logits;
      at_bias += unit::activate_backward<Activation::tanh>(resting, head * at_logits);
      frame.for_samples_with(member, gene, [&](int sample, const float* x) {
        const float at_own_logit = k < outputs ? frame.at_logits(member, first_logit + k, sample) : 0;
        const float at_gene = (k == 0 && gene < output.units ? output(member, gene, sample) : 0) + at_own_logit * head;
        const float own = altered(site, gene, x);
        const float at_mix = unit::activate_backward<Activation::tanh>(own, at_gene);
        at_head += at_own_logit * (own - resting);
        at_bias += at_mix - unit::activate_backward<Activation::tanh>(resting, at_gene);
        for (int c = 0; c < channels(); ++c) {
          add_own(site.sums + slots.weight + gene * channels() + c, at_mix * x[c]);
        }
      });
      if (k < outputs) {
        site.sums[head_slot(k, gene)] =
            at_head + entry(site, gene, [&](int cue) { return cue_parts(member, cue, channels() + 2 + k); });
      }
      if (k < outputs && gene == 0) {
        site.sums[slots.head_bias + k] = at_logits;
      }
    }
    site.sums[slots.bias + gene] = at_bias;
  }
};

struct GeneAttribute : Genes {
  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int run) const {
    const Site site(frame, member);
    for_run(team, run, [&](int gene, int sample) {
      const Quad multiplier = multiplier_at(site, gene, sample);
      const Quad own = credit_channels(team, site, gene, sample, weights(site, gene), bias(site, gene), multiplier);
      const Quad entering = entry(site, gene, [&](int cue) { return cue_change(site, cue, sample); });
      team.add(site.sums, {Term(spans.units.offset + gene, own + multiplier * entering)});
    });
  }
};

// The first cue of a TF does the work of all, since they are credited to one place.
struct CueAttribute : Genes {
  TFGATENET_INLINE Grid grid() const { return {frame.members, cues.count()}; }

  template <class Team>
  TFGATENET_INLINE void operator()(Team& team, int member, int cue) const {
    const Site site(frame, member);
    const int tf = cues.gene(site, cue);
    if (tf < 0 || (cue > 0 && cues.gene(site, cue - 1) == tf)) {
      return;
    }
    int next = cue;
    while (next < cues.count() && cues.gene(site, next) == tf) {
      ++next;
    }
    const Links links = cues.targets.of(site.problem);
    for_tiles(team, [&](int sample) {
      Quad at_cue = 0;
      for (int e = links.start[cue]; e < links.start[next]; ++e) {
        const Quad along = multiplier_at(site, links.other[e], sample) * tf_scale(site);
        at_cue += along;
        if (spans.edges.size > 0) {
          team.add(site.sums, {Term(spans.edges.offset + e, along * cue_change(site, cue, sample))});
        }
      }
      const Quad credit = credit_channels(team, site, tf, sample, site.parameters + slots.cue_weight,
                                          site.parameters[slots.cue_bias], at_cue);
      team.add(site.sums, {Term(spans.cues.offset + tf, credit)});
    });
  }
};

}  // namespace tfgatenet::cuda
