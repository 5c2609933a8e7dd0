#pragma once

#include "cpu/stage.h"

namespace tfgatenet::TFGATENET_ISA {

// The gene layer with its TF entry. Few genes are altered, so a gene's activation is its resting value, the same for
// every sample, plus sparse changes: one for each altered cell, and one for each target of an altered TF.
// The head is linear and needs only those. Tiles are written out just for the genes that an edge reads.
// Both passes are linear in the head, so each output after the first gets a pass of its own, with no tiles.
class GeneStage : public Stage {
 public:
  GeneStage(Workspace& workspace, int index)
      : Stage(workspace, index),
        targets_(group_edges(block_.edges.from, block_.edges.to, block_.width)),
        stored_(graph().units_read(index)),
        tf_source_(source_.only(which_are_tfs())),
        tfs_(distinct_tfs()),
        tf_numbers_(block_.width),
        cue_tiles_(static_cast<int>(tfs_.size())),
        regulator_count_(block_.width),
        unaltered_(block_.width),
        resting_(block_.width),
        totals_(block_.width),
        values_(stored_) {
    for (const int target : block_.edges.to) {
      ++regulator_count_.data()[target];
    }
    for (std::size_t tf = 0; tf < tfs_.size(); ++tf) {
      tf_numbers_[tfs_[tf]] = static_cast<int>(tf);
    }
  }

  const Tile* output(int tile) const override { return values_[tile]; }

  void forward() override {
    values_.grow_to(batch().tiles());
    draw_dropout(stored_);
    drop_absent_samples();
    update_resting_values();
    activate_cells();
    is_altered_.assign(tfs_.size() * batch().tiles(), 0);
    cue_tiles_.grow_to(batch().tiles());
    for (int k = 0; k < std::max(head_outputs(), 1); ++k) {
      forward_to(output_number(k));
    }
  }

  void backward() override {
    at_cues_.grow_to(1);
    for (int k = 0; k < std::max(head_outputs(), 1); ++k) {
      backward_from(output_number(k));
    }
  }

 protected:
  Source::Sample genes_of(int row) const { return source_.sample_below(row, block_.width); }
  bool has_tfs() const { return block_.edges.size() > 0; }
  float tf_scale() const { return has_tfs() ? *parameters(slots_.tf_scale) : 0; }

  // Without a head, zeros and a scratch array spare the loops below a second form.
  const float* head_weights(int k) const {
    return block_.has_head() ? parameters(slots_.head_weight) + k * block_.width : no_head_.data();
  }

  Adjacency targets_;
  int stored_;

 private:
  struct Output {
    int k;
    int stored;  // The genes whose tiles its pass serves.
    const float* head;
    float* at_head;
  };

  Output output_number(int k) {
    float* at_head = block_.has_head() ? gradient(slots_.head_weight) + k * block_.width : no_head_.data();
    return {k, k == 0 ? stored_ : 0, head_weights(k), at_head};
  }

  void forward_to(const Output& out) {
    const float at_rest = resting_logit(out);
    const float* cells = cells_.data();
    const float* cues = cues_.data();
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      write_resting_values(tile, out);
      Tile logit = splat(0);
      for (int lane = 0; lane < batch().samples_in(tile); ++lane) {
        logit.data()[lane] = at_rest + add_cell_changes(tile, lane, out, cells);
      }
      if (out.k == 0) {
        spread_cues(tile, cues);
      }
      add_cue_changes(tile, out, logit);
      if (block_.has_head()) {
        store(logits(tile, out.k), load(logits(tile, out.k)) + logit);
      }
    }
  }

  void backward_from(const Output& out) {
    std::fill_n(totals_.data(), block_.width, 0.0F);
    const float* cells = cells_.data();
    const float* cues = cues_.data();
    float at_logits = 0;
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      const Tile at_logit = block_.has_head() ? load(logit_gradient(tile, out.k)) : splat(0);
      replace_values_by_gradients(tile, out);
      cue_changes_backward(tile, out, at_logit);
      for (int lane = 0; lane < batch().samples_in(tile); ++lane) {
        cells_backward(tile, lane, out, at_logit.data()[lane], cells);
        cues_backward(tile, lane, cues);
      }
      at_logits += total(at_logit);
    }
    resting_values_backward(out, at_logits);
  }

  std::vector<int> distinct_tfs() const {
    std::vector<int> tfs = block_.edges.from;
    tfs.erase(std::unique(tfs.begin(), tfs.end()), tfs.end());
    return tfs;
  }

  std::vector<bool> which_are_tfs() const {
    std::vector<bool> is_tf(block_.width);
    for (const int tf : block_.edges.from) {
      is_tf[tf] = true;
    }
    return is_tf;
  }

  void update_resting_values() {
    resting_cue_ = has_tfs() ? unit::tanh(splat(*parameters(slots_.cue_bias))).data()[0] : 0;
    const float per_regulator = tf_scale() * resting_cue_;
    const float* bias = parameters(slots_.bias);
    for (int t = 0; t * kTileSamples < block_.width; ++t) {
      const Tile unaltered = unit::tanh(load(bias + t * kTileSamples));
      unaltered_.tiles()[t] = unaltered;
      resting_.tiles()[t] = regulator_count_.tiles()[t] * per_regulator + unaltered;
    }
  }

  // That of a sample with no alteration. Past the last gene the resting values are 0.
  float resting_logit(const Output& out) const {
    if (!block_.has_head()) {
      return 0;
    }
    const Tile* resting = resting_.tiles();
    Tile logit = splat(0);
    for (int t = 0; t * kTileSamples < block_.width; ++t) {
      logit += resting[t] * load(out.head + t * kTileSamples);
    }
    return total(logit) + parameters(slots_.head_bias)[out.k];
  }

  // Shuffled rows come from distant memory, and most are too short for the processor to see the pattern.
  TFGATENET_INLINE static void prefetch(const Source::Sample& x) {
    constexpr int kLine = 64;
    for (int c = 0; c < x.cell_count; c += kLine / sizeof *x.features) {
      __builtin_prefetch(x.features + c);
    }
    for (int e = 0; e < x.entry_count; e += kLine / sizeof *x.entries) {
      __builtin_prefetch(x.entries + e);
    }
  }

  // tanh of the channel mix of each cell of the batch, in order. `shared` weights are one set for all features.
  template <bool shared>
  void mix_channels(const Source& source, const float* weight, const float* bias, Floats& activations) const {
    std::size_t count = 0;
    for (int i = 0; i < batch().size; ++i) {
      prefetch(source.sample(batch().rows[std::min(i + 1, batch().size - 1)]));
      const Source::Sample x = source.sample_below(batch().rows[i], block_.width);
      activations.grow_to(count + x.cell_count);
      float* sums = activations.data() + count;
      for (int c = 0; c < x.cell_count; ++c) {
        sums[c] = bias[shared ? 0 : x.features[c]];
      }
      for (int e = 0; e < x.entry_count; ++e) {
        const Source::Entry entry = x.entries[e];
        sums[entry.cell] += weight[shared ? entry.column % source.channels() : entry.column] * entry.value;
      }
      count += x.cell_count;
    }
    Tile* tiles = activations.tiles();
    for (std::size_t t = 0; t < tiles_for(count); ++t) {
      tiles[t] = unit::tanh(tiles[t]);
    }
  }

  void activate_cells() {
    mix_channels<false>(source_, parameters(slots_.weight), parameters(slots_.bias), cells_);
    mix_channels<true>(tf_source_, parameters(slots_.cue_weight), parameters(slots_.cue_bias), cues_);
  }

  void write_resting_values(int tile, const Output& out) {
    const std::uint32_t* bits = kept(tile);
    const float* resting = resting_.data();
    const float scale = kept_scale();
    Tile* values = values_[tile];
    for (int gene = 0, end = out.stored; gene < end; ++gene) {
      values[gene] = where_set(bits[gene], splat(resting[gene] * scale));
    }
  }

  // Returns the change in the head's logit, and moves `cells` past the sample.
  float add_cell_changes(int tile, int lane, const Output& out, const float*& cells) {
    const std::uint32_t* bits = kept(tile);
    const float* head = out.head;
    const float* unaltered = unaltered_.data();
    const std::array<float, 2> scale{0, kept_scale()};
    const int stored = out.stored;
    float* values = reinterpret_cast<float*>(values_[tile]);
    const Source::Sample x = genes_of(batch().row(tile, lane));
    const float* altered = std::exchange(cells, cells + x.cell_count);
    float logit = 0;
    for (int c = 0; c < x.cell_count; ++c) {
      const std::ptrdiff_t gene = x.features[c];
      const float change = altered[c] - unaltered[gene];
      if (gene < stored) {
        values[gene * kTileSamples + lane] += change * scale[(bits[gene] >> lane) & 1U];
      }
      logit += head[gene] * change;
    }
    return logit;
  }

  // Writes the changes in the cues to their tiles, and moves `cues` past the tile's samples.
  void spread_cues(int tile, const float*& cues) {
    Tile* changes = cue_tiles_[tile];
    std::uint8_t* is_altered = is_altered_.data() + tfs_.size() * tile;
    std::fill_n(reinterpret_cast<float*>(changes), tfs_.size() * kTileSamples, 0.0F);
    for (int lane = 0; lane < batch().samples_in(tile); ++lane) {
      const Source::Sample tfs = tf_source_.sample(batch().row(tile, lane));
      for (int c = 0; c < tfs.cell_count; ++c) {
        const int tf = tf_numbers_[tfs.features[c]];
        changes[tf].data()[lane] = tf_scale() * (*cues++ - resting_cue_);
        is_altered[tf] = 1;
      }
    }
  }

  // Calls use(its number, its first target, the end of its targets) for each TF that is altered in the tile.
  template <class Use>
  TFGATENET_INLINE void for_altered_tfs(int tile, const Use& use) {
    const int* targets = targets_.other.data();
    for (std::size_t tf = 0; tf < tfs_.size(); ++tf) {
      if (is_altered_[tfs_.size() * tile + tf] != 0) {
        use(tf, targets + targets_.start[tfs_[tf]], targets + targets_.start[tfs_[tf] + 1]);
      }
    }
  }

  void add_cue_changes(int tile, const Output& out, Tile& logit) {
    const std::uint32_t* bits = kept(tile);
    const float* head = out.head;
    const float scale = kept_scale();
    const int stored = out.stored;
    Tile* values = values_[tile];
    const Tile* changes = cue_tiles_[tile];
    for_altered_tfs(tile, [&](std::size_t tf, const int* target, const int* end) TFGATENET_LAMBDA {
      const Tile& change = changes[tf];
      const Tile scaled = change * scale;
      float heads = 0;
      for (; target != end; ++target) {
        heads += head[*target];
        if (*target < stored) {
          values[*target] += where_set(bits[*target], scaled);
        }
      }
      logit += change * heads;
    });
  }

  // Also adds each gene's gradient, summed over the samples, to totals_. The head's part is left out of both.
  void replace_values_by_gradients(int tile, const Output& out) {
    const std::uint32_t* bits = kept(tile);
    const float scale = kept_scale();
    Tile* values = values_[tile];
    Vec* folded = gene_sums_.vectors();
    for (int first = 0; first < out.stored; first += kRun) {
      const Run genes = run_from(first, out.stored);
      pull_from_readers(tile, genes, pulled_);
      for (int i = 0; i < genes.size(); ++i) {
        const Tile at_gene = where_set(bits[first + i], pulled_[i] * scale);
        values[first + i] = at_gene;
        folded[i] = fold(at_gene);
      }
      gene_sums_.add_to(totals_.data() + first, genes.size());
    }
  }

  // The gradient at the change in a cue is the sum of those at its targets.
  void cue_changes_backward(int tile, const Output& out, const Tile& at_logit) {
    const float* head = out.head;
    const int stored = out.stored;
    const Tile* at_values = values_[tile];
    float* at_head = out.at_head;
    const Tile* changes = cue_tiles_[tile];
    Tile* at_cues = at_cues_[0];
    for_altered_tfs(tile, [&](std::size_t tf, const int* target, const int* end) TFGATENET_LAMBDA {
      const float at_each_head = total(changes[tf] * at_logit);
      Tile at_targets = splat(0);
      float heads = 0;
      for (; target != end; ++target) {
        heads += head[*target];
        at_head[*target] += at_each_head;
        if (*target < stored) {
          at_targets += at_values[*target];
        }
      }
      at_cues[tf] = at_logit * heads + at_targets;
    });
  }

  // Adds how a sample's gradients differ from those of a sample with no alteration, and moves `cells` past it.
  void cells_backward(int tile, int lane, const Output& out, float at_logit, const float*& cells) {
    const float* head = out.head;
    const float* unaltered = unaltered_.data();
    const float* at_values = reinterpret_cast<float*>(values_[tile]);
    const int stored = out.stored;
    float* at_head = out.at_head;
    float* at_bias = gradient(slots_.bias);
    float* at_weight = gradient(slots_.weight);
    const Source::Sample x = genes_of(batch().row(tile, lane));
    const float* own = std::exchange(cells, cells + x.cell_count);
    float* at_mixes = at_mixes_.data();
    for (int c = 0; c < x.cell_count; ++c) {
      const std::ptrdiff_t gene = x.features[c];
      const float altered = own[c];
      const float rest = unaltered[gene];
      const float at_gene = (gene < stored ? at_values[gene * kTileSamples + lane] : 0) + at_logit * head[gene];
      const float at_mix = tanh_backward(altered, at_gene);
      at_mixes[c] = at_mix;
      at_head[gene] += at_logit * (altered - rest);
      at_bias[gene] += at_mix - tanh_backward(rest, at_gene);
    }
    for (int e = 0; e < x.entry_count; ++e) {
      at_weight[x.entries[e].column] += at_mixes[x.entries[e].cell] * x.entries[e].value;
    }
  }

  // The same for its altered TFs.
  void cues_backward(int tile, int lane, const float*& cues) {
    const Source::Sample tfs = tf_source_.sample(batch().row(tile, lane));
    const float* own = std::exchange(cues, cues + tfs.cell_count);
    float* at_mixes = at_mixes_.data();
    for (int c = 0; c < tfs.cell_count; ++c) {
      const float at_targets = at_cues_[0][tf_numbers_[tfs.features[c]]].data()[lane];
      at_mixes[c] = cue_backward(own[c], at_targets);
      cue_backward(resting_cue_, -at_targets);
    }
    for (int e = 0; e < tfs.entry_count; ++e) {
      const Source::Entry entry = tfs.entries[e];
      gradient(slots_.cue_weight)[entry.column % source_.channels()] += at_mixes[entry.cell] * entry.value;
    }
  }

  TFGATENET_INLINE static float tanh_backward(float output, float gradient) {
    return unit::activate_backward<Activation::tanh>(output, gradient);
  }

  // Takes the gradient at a cue's targets to the shared parameters, and returns the gradient before the cue's tanh.
  float cue_backward(float cue, float at_targets) {
    const float before = tanh_backward(cue, at_targets * tf_scale());
    *gradient(slots_.tf_scale) += cue * at_targets;
    *gradient(slots_.cue_bias) += before;
    return before;
  }

  // The gradients as if no sample had an alteration.
  void resting_values_backward(const Output& out, float at_logits) {
    const float* head = out.head;
    float* at_head = out.at_head;
    float* at_bias = gradient(slots_.bias);
    Tile at_targets = splat(0);
    for (int t = 0, first = 0; first < block_.width; ++t, first += kTileSamples) {
      const Tile at_genes = load(head + first) * at_logits + totals_.tiles()[t];
      store(at_head + first, resting_.tiles()[t] * at_logits + load(at_head + first));
      store(at_bias + first,
            unit::activate_backward<Activation::tanh>(unaltered_.tiles()[t], at_genes) + load(at_bias + first));
      at_targets += at_genes * regulator_count_.tiles()[t];
    }
    // The last tile has run on into the next output's head.
    std::fill(at_bias + block_.width, at_bias + whole_runs(block_.width), 0.0F);
    if (block_.has_head()) {
      gradient(slots_.head_bias)[out.k] += at_logits;
    }
    if (has_tfs()) {
      cue_backward(resting_cue_, total(at_targets));
    }
  }

  Source tf_source_;
  std::vector<int> tfs_;                              // Their genes, ascending.
  std::vector<int> tf_numbers_;                       // For the gene of a TF, its place in tfs_.
  std::vector<std::uint8_t> is_altered_;              // Tile by TF.
  UnitTiles cue_tiles_;                               // Changes in the cues.
  UnitTiles at_cues_{static_cast<int>(tfs_.size())};  // The gradients at those of one tile.
  Floats regulator_count_;
  Floats unaltered_;  // tanh(bias)
  Floats resting_;    // That, plus the cues of the gene's regulators when none is altered.
  Floats totals_;
  Floats no_head_{block_.has_head() ? 0U : static_cast<std::size_t>(block_.width)};
  Floats cells_;  // Activations.
  Floats cues_;
  Floats at_mixes_{static_cast<std::size_t>(block_.width)};  // The gradients before one sample's activations.
  float resting_cue_ = 0;
  UnitTiles values_;
  LaneSums gene_sums_{kRun};
  Tile pulled_[kRun] = {};
};

}  // namespace tfgatenet::TFGATENET_ISA
