#pragma once

// The gene layer with its TF entry. Only the TFs' cues and the genes that an edge reads are ever stored.

#include "cuda/frame.h"

namespace tfgatenet::cuda {

struct Genes : Part {
  static constexpr int kRun = 32;

  Links regulators;
  Links targets;
  Values cues;       // By gene; set only for TFs.
  Values twin_cues;  // When explaining.
  Values cue_parts;  // For each run, its share of the gradient of the parameters from cue_weight to tf_scale.

  TFGATENET_INLINE int jobs() const { return frame.members * runs_in(width, kRun); }
  TFGATENET_INLINE int channels() const { return frame.cells.channels; }
  TFGATENET_INLINE float tf_scale(const Site& site) const {
    return regulators.edges > 0 ? site.parameters[slots.tf_scale] : 0;
  }

  TFGATENET_INLINE float mix(const float* x, const float* weight, float bias) const {
    for (int c = 0; c < channels(); ++c) {
      bias += x[c] * weight[c];
    }
    return bias;
  }

  TFGATENET_INLINE float own_activation(const Site& site, int gene, const float* x) const {
    return unit::tanh(mix(x, site.parameters + slots.weight + gene * channels(), site.parameters[slots.bias + gene]));
  }

  // The sum of `cue(tf)` over the gene's regulators, scaled.
  template <class Cue>
  TFGATENET_INLINE float entry(const Site& site, int gene, const Cue& cue) const {
    const Links links = regulators.of(site.problem);
    float sum = 0;
    for (int e = links.start[gene]; e < links.start[gene + 1]; ++e) {
      sum += cue(links.other[e]);
    }
    return sum * tf_scale(site);
  }

  TFGATENET_INLINE float entry(const Site& site, int gene, int sample) const {
    return entry(site, gene, [&](int tf) { return cues(site.member, tf, sample); });
  }

  // Credits a gene's channels for tanh of their mix, given the multiplier at that, and returns the credit in all.
  template <class Warp>
  TFGATENET_INLINE float credit_channels(Warp& warp, const Site& site, int gene, int sample, const float* weight,
                                         float bias, float multiplier) const {
    const float* own = frame.cells.at(gene, static_cast<int>(frame.twin_rows[site.member]));
    const float* reference = frame.cells.at(gene, frame.row(site.member, sample));
    const float a = mix(own, weight, bias);
    const float b = mix(reference, weight, bias);
    const float at_mix = multiplier * unit::rescale<Activation::tanh>(a, b, unit::tanh(a), unit::tanh(b));
    float credit = 0;
    for (int c = 0; c < channels(); ++c) {
      const float share = at_mix * weight[c] * (own[c] - reference[c]);
      warp.add(site.sums + spans.channels.offset + gene * channels() + c, share);
      credit += share;
    }
    return credit;
  }

  TFGATENET_INLINE float cue_change(const Site& site, int tf, int sample) const {
    return twin_cues(0, tf, site.member) - cues(site.member, tf, sample);
  }

  // Calls use(tf, links, sample) for the TFs of the site, and this lane's samples.
  template <class Use>
  TFGATENET_INLINE void for_tfs(const Site& site, int lane, const Use& use) const {
    const Links links = targets.of(site.problem);
    for (int tf = site.first; tf < site.end; ++tf) {
      for (int sample = lane; links.degree(tf) > 0 && sample < frame.samples; sample += kTileSamples) {
        use(tf, links, sample);
      }
    }
  }
};

struct CueForward : Genes {
  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const Site site(frame, job, width, kRun);
    for_tfs(site, warp.lane, [&](int tf, const Links& /*links*/, int sample) {
      const float* x = frame.cells.at(tf, frame.row(site.member, sample));
      cues(site.member, tf, sample) =
          unit::tanh(mix(x, site.parameters + slots.cue_weight, site.parameters[slots.cue_bias]));
    });
  }
};

struct GeneForward : Genes {
  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const Site site(frame, job, width, kRun);
    for (int sample = warp.lane; sample < frame.samples; sample += kTileSamples) {
      const int row = frame.row(site.member, sample);
      float logit = 0;
      for (int gene = site.first; gene < site.end; ++gene) {
        const float value = own_activation(site, gene, frame.cells.at(gene, row)) + entry(site, gene, sample);
        logit += outputs > 0 ? value * site.parameters[slots.head_weight + gene] : 0;
        if (gene < output.units) {
          output(site.member, gene, sample) = drop(site.member, gene, sample, value);
        }
      }
      if (outputs > 0) {
        set_head_part(site, 0, sample, logit);
      }
    }
  }
};

struct GeneBackward : Genes {
  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const Site site(frame, job, width, kRun);
    for (int sample = warp.lane; sample < frame.samples; sample += kTileSamples) {
      const int row = frame.row(site.member, sample);
      head_bias_backward(warp, site, sample);
      for (int gene = site.first; gene < site.end; ++gene) {
        const float* x = frame.cells.at(gene, row);
        const float own = own_activation(site, gene, x);
        const float at_mix = unit::activate_backward<Activation::tanh>(own, at_unit(site, gene, sample));
        head_backward(warp, site, gene, sample, own + entry(site, gene, sample));
        warp.add(site.sums + slots.bias + gene, at_mix);
        for (int c = 0; c < channels(); ++c) {
          warp.add(site.sums + slots.weight + gene * channels() + c, at_mix * x[c]);
        }
      }
    }
  }
};

struct CueBackward : Genes {
  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const Site site(frame, job, width, kRun);
    float* part = &cue_parts(site.member, site.run, 0);
    for_tfs(site, warp.lane, [&](int tf, const Links& links, int sample) {
      float at_targets = 0;
      for (int e = links.start[tf]; e < links.start[tf + 1]; ++e) {
        at_targets += at_unit(site, links.other[e], sample);
      }
      const float cue = cues(site.member, tf, sample);
      const float at_mix = unit::activate_backward<Activation::tanh>(cue, at_targets * tf_scale(site));
      const float* x = frame.cells.at(tf, frame.row(site.member, sample));
      for (int c = 0; c < channels(); ++c) {
        warp.add(part + c, at_mix * x[c]);
      }
      warp.add(part + (slots.cue_bias - slots.cue_weight), at_mix);
      warp.add(part + (slots.tf_scale - slots.cue_weight), at_targets * cue);
    });
  }
};

struct GeneAttribute : Genes {
  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const Site site(frame, job, width, kRun);
    for (int sample = warp.lane; sample < frame.samples; sample += kTileSamples) {
      for (int gene = site.first; gene < site.end; ++gene) {
        const float multiplier = at_unit(site, gene, sample);
        const float own = credit_channels(warp, site, gene, sample, site.parameters + slots.weight + gene * channels(),
                                          site.parameters[slots.bias + gene], multiplier);
        const float entering = entry(site, gene, [&](int tf) { return cue_change(site, tf, sample); });
        warp.add(site.sums + spans.units.offset + gene, own + multiplier * entering);
      }
    }
  }
};

struct CueAttribute : Genes {
  template <class Warp>
  TFGATENET_INLINE void operator()(Warp& warp, int job) const {
    const Site site(frame, job, width, kRun);
    for_tfs(site, warp.lane, [&](int tf, const Links& links, int sample) {
      float at_cue = 0;
      for (int e = links.start[tf]; e < links.start[tf + 1]; ++e) {
        const float along = at_unit(site, links.other[e], sample) * tf_scale(site);
        at_cue += along;
        if (spans.edges.size > 0) {
          warp.add(site.sums + spans.edges.offset + e, along * cue_change(site, tf, sample));
        }
      }
      const float credit = credit_channels(warp, site, tf, sample, site.parameters + slots.cue_weight,
                                           site.parameters[slots.cue_bias], at_cue);
      warp.add(site.sums + spans.cues.offset + tf, credit);
    });
  }
};

}  // namespace tfgatenet::cuda
