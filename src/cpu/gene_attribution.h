#pragma once

#include "cpu/gene_stage.h"

namespace tfgatenet::TFGATENET_ISA {

// The gene layer's part in attribution. A gene that the sample has altered, and each TF, is set against the whole tile
// of references. Elsewhere only the references' own alterations matter, and their effects are the same for every
// sample.
class AttributedGeneStage final : public GeneStage {
 public:
  using GeneStage::GeneStage;

  void prepare_references() override {
    sample_.resize(static_cast<std::size_t>(block_.width) * channels_);
    in_sample_.resize(block_.width);
    at_genes_.grow_to(1);
    effects_.grow_to(1);
    list_alterations();
    for (int gene = 0; gene < block_.width; ++gene) {
      if (by_gene_.degree(gene) > 0) {
        contrast_gene(gene);
      }
      for (int e = by_gene_.start[gene]; e < by_gene_.start[gene + 1]; ++e) {
        Alteration& alteration = alterations_[by_gene_.edge[e]];
        alteration.effect = effects_[0][alteration.channel].data()[alteration.lane];
      }
    }
  }

  void attribute() override {
    at_logit_ = block_.has_head() ? load(logit_gradient(0)) : splat(0);
    for (int first = 0; first < listed_; first += kRun) {
      list_multipliers(run_from(first, listed_));
    }
    const Source::Sample x = genes_of(workspace_.contrast.row);
    mark_sample(x, true);
    for (int c = 0; c < x.cell_count; ++c) {
      const int gene = x.features[c];
      contrast_gene(gene);
      attributions(spans().units)[gene] += credit_channels(gene, multiplier(gene));
    }
    credit_references();
    for (int tf = 0; has_tfs() && tf < block_.width; ++tf) {
      if (targets_.degree(tf) > 0 && (in_sample_[tf] != 0 || by_gene_.degree(tf) > 0)) {
        credit_cue(tf);
      }
    }
    mark_sample(x, false);
  }

 private:
  // One value of one reference.
  struct Alteration {
    int gene;
    int channel;
    int lane;
    float value;
    float effect;  // On the gene's activation, when a sample that has the gene unaltered takes the reference's place.
  };

  void list_multipliers(Run genes) {
    Tile* at_genes = at_genes_[0];
    const int read_end = std::clamp(stored_, genes.first, genes.end);
    if (read_end > genes.first) {
      pull_from_readers(0, {genes.first, read_end}, at_genes + genes.first);
    }
    for (int gene = read_end; gene < genes.end; ++gene) {
      at_genes[gene] = splat(0);
    }
    for (int k = 0; k < head_outputs(); ++k) {
      const Tile at_logit = load(logit_gradient(0, k));
      const float* head = head_weights(k);
      for (int gene = genes.first; gene < genes.end; ++gene) {
        at_genes[gene] += at_logit * head[gene];
      }
    }
  }

  void list_alterations() {
    alterations_.clear();
    std::vector<int> genes;
    for (int lane = 0; lane < batch().size; ++lane) {
      const Source::Sample x = genes_of(batch().row(0, lane));
      for (int e = 0; e < x.entry_count; ++e) {
        genes.push_back(x.features[x.entries[e].cell]);
        alterations_.push_back({genes.back(), x.entries[e].column % channels_, lane, x.entries[e].value, 0});
      }
    }
    by_gene_ = group_edges(genes, genes, block_.width);
  }

  void mark_sample(const Source::Sample& x, bool present) {
    for (int e = 0; e < x.entry_count; ++e) {
      sample_[x.entries[e].column] = present ? x.entries[e].value : 0;
      in_sample_[x.features[x.entries[e].cell]] = present ? 1 : 0;
    }
  }

  TFGATENET_INLINE Tile multiplier(int gene) const {
    return gene < listed_ ? at_genes_[0][gene] : at_logit_ * head_weights(0)[gene];
  }

  // Returns the difference, sample less references, in tanh of a mix of the gene's channels, and sets effects_ to each
  // channel's part in it.
  TFGATENET_INLINE Tile contrast(int gene, const float* weight, float bias) {
    Tile* effects = effects_[0];
    const float* x = sample_.data() + gene * channels_;
    float mix = bias;
    for (int c = 0; c < channels_; ++c) {
      effects[c] = splat(x[c]);
      mix += weight[c] * x[c];
    }
    for (int e = by_gene_.start[gene]; e < by_gene_.start[gene + 1]; ++e) {
      const Alteration& alteration = alterations_[by_gene_.edge[e]];
      effects[alteration.channel].data()[alteration.lane] -= alteration.value;
    }
    Tile difference = splat(0);
    for (int c = 0; c < channels_; ++c) {
      difference += effects[c] * weight[c];
    }
    const Tile a = splat(mix);
    const Tile b = a - difference;
    const Tile slope = unit::rescale<Activation::tanh>(a, b, unit::tanh(a), unit::tanh(b));
    for (int c = 0; c < channels_; ++c) {
      effects[c] = effects[c] * slope * weight[c];
    }
    return difference * slope;
  }

  void contrast_gene(int gene) {
    contrast(gene, parameters(slots_.weight) + gene * channels_, parameters(slots_.bias)[gene]);
  }

  // Credits the gene's inputs with effects_, and returns their sum.
  TFGATENET_INLINE float credit_channels(int gene, const Tile& multiplier) {
    float sum = 0;
    for (int c = 0; c < channels_; ++c) {
      const float share = total(effects_[0][c] * multiplier);
      attributions(spans().channels)[gene * channels_ + c] += share;
      sum += share;
    }
    return sum;
  }

  void credit_references() {
    float* units = attributions(spans().units);
    float* inputs = attributions(spans().channels);
    const float* head = head_weights(0);
    for (const int at : by_gene_.edge) {
      const Alteration& a = alterations_[at];
      if (in_sample_[a.gene] == 0) {
        const float share = a.effect * (a.gene < listed_ ? at_genes_[0][a.gene].data()[a.lane]
                                                         : at_logit_.data()[a.lane] * head[a.gene]);
        units[a.gene] += share;
        inputs[a.gene * channels_ + a.channel] += share;
      }
    }
  }

  void credit_cue(int tf) {
    const Tile change = contrast(tf, parameters(slots_.cue_weight), *parameters(slots_.cue_bias)) * tf_scale();
    float* units = attributions(spans().units);
    float* edges = spans().edges.size > 0 ? attributions(spans().edges) : nullptr;
    Tile at_targets = splat(0);
    for (int e = targets_.start[tf]; e < targets_.start[tf + 1]; ++e) {
      const Tile at_target = multiplier(targets_.other[e]);
      const float share = total(at_target * change);
      at_targets += at_target;
      units[targets_.other[e]] += share;
      if (edges != nullptr) {
        edges[e] += share;
      }
    }
    attributions(spans().cues)[tf] += credit_channels(tf, at_targets * tf_scale());
  }

  int channels_ = source_.channels();
  std::vector<Alteration> alterations_;
  Adjacency by_gene_;
  std::vector<float> sample_;  // Gene by channel. All zeros between calls.
  std::vector<std::uint8_t> in_sample_;
  // The genes whose multipliers are listed. With one output, that of an unread gene is a product made when needed.
  int listed_ = head_outputs() > 1 ? block_.width : stored_;
  UnitTiles at_genes_{listed_};
  UnitTiles effects_{channels_};
  Tile at_logit_ = {};
};

}  // namespace tfgatenet::TFGATENET_ISA
