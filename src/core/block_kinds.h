#pragma once

// Every kind of block: its name in R, the shapes that it takes, and its parameters. The engines hold its maths.

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

#include "core/graph.h"

namespace tfgatenet {

enum class BlockKind {
  genes,      // Input: tanh of each gene's channels, plus the TF entry along `edges`.
  features,   // Input: the values as they are.
  direct,     // Input: no units, only a head on the values of `width` features from `first_feature`.
              // With `edges`, one from each feature, the far end is credited with that feature's attribution.
  masked,     // Linear along `edges`, perhaps gated.
  dense,      // Linear, from every unit to every unit.
  normalise,  // Batch normalisation.
  join,       // Its inputs side by side.
  blend,      // Inputs (p, s, share): share * p + (1 - share) * s. Each share serves an equal run of units.
  attend,     // Inputs (query, key p, key s): for each head, the softmax weight of p against s.
};

// The offsets of a block's tensors. Those that the block lacks are meaningless.
struct Slots {
  std::size_t weight = 0;  // genes: gene by channel. masked: by edge. dense: source by target. normalise: by unit.
  std::size_t bias = 0;
  std::size_t gate_scale = 0;
  std::size_t gate_shift = 0;
  std::size_t cue_weight = 0;
  std::size_t cue_bias = 0;
  std::size_t tf_scale = 0;
  std::size_t mean = 0;
  std::size_t variance = 0;
  std::size_t head_weight = 0;  // Output by unit; in a direct block, output by feature by channel.
  std::size_t head_bias = 0;
};

// A tensor that a block asks for. Its values start uniform within start +- bound.
struct TensorRule {
  const char* role;
  std::size_t Slots::*slot;
  std::size_t size;
  float start = 0;
  float bound = 0;
  bool factored = false;
  bool trained = true;
};

using TensorRules = std::vector<TensorRule>;

struct KindRules {
  BlockKind kind;
  const char* name;
  bool is_input;
  bool has_edges;     // They start at the units of its first input or, in an input block, at its own.
  const char* needs;  // What fits() asks, as it ends an error message.
  bool (*fits)(const Block&, const Reads&);
  TensorRules (*tensors)(const Block&, const Reads&);  // Apart from its head's, in the order of their layout.
};

namespace kinds {

inline std::size_t units(const Block& block) { return block.width; }

inline TensorRules none(const Block& /*block*/, const Reads& /*reads*/) { return {}; }

inline TensorRules linear(const Block& block, std::size_t weights, bool biased) {
  TensorRules rules{{"weight", &Slots::weight, weights, block.weight_start, block.weight_bound, block.factored}};
  if (biased) {
    rules.push_back({"bias", &Slots::bias, units(block), 0, block.bias_bound});
  }
  return rules;
}

inline TensorRules genes(const Block& block, const Reads& reads) {
  const std::size_t channels = reads[0];
  TensorRules rules = linear(block, units(block) * channels, true);
  if (block.edges.size() > 0) {
    rules.push_back({"cue_weight", &Slots::cue_weight, channels, 0, block.cue_bound});
    rules.push_back({"cue_bias", &Slots::cue_bias, 1});
    rules.push_back({"tf_scale", &Slots::tf_scale, 1, 0.1F});
  }
  return rules;
}

inline TensorRules masked(const Block& block, const Reads& /*reads*/) {
  TensorRules rules = linear(block, block.edges.size(), block.biased);
  if (block.gated) {
    rules.push_back({"gate_scale", &Slots::gate_scale, units(block), 1});
    rules.push_back({"gate_shift", &Slots::gate_shift, units(block)});
  }
  return rules;
}

inline TensorRules dense(const Block& block, const Reads& reads) {
  return linear(block, units(block) * reads[0], block.biased);
}

inline TensorRules normalise(const Block& block, const Reads& /*reads*/) {
  return {{"weight", &Slots::weight, units(block), 1},
          {"bias", &Slots::bias, units(block)},
          {"mean", &Slots::mean, units(block), 0, 0, false, /*trained=*/false},
          {"variance", &Slots::variance, units(block), 1, 0, false, /*trained=*/false}};
}

}  // namespace kinds

inline const std::vector<KindRules>& block_kinds() {
  using In = const Reads&;
  static const std::vector<KindRules> table{
      {BlockKind::genes, "genes", true, true, "a channel", [](const Block&, In in) { return in[0] > 0; }, kinds::genes},
      {BlockKind::features, "features", true, false, "one channel, and an activation that keeps 0 at 0",
       [](const Block& block, In in) { return in[0] == 1 && block.activation != Activation::sigmoid; }, kinds::none},
      {BlockKind::direct, "direct", true, true, "a head, and no edges or one for each feature",
       [](const Block& block, In) {
         return block.has_head() && (block.edges.size() == 0 || block.edges.size() == block.width);
       },
       kinds::none},
      {BlockKind::masked, "masked", false, true, "one input", [](const Block&, In in) { return in.size() == 1; },
       kinds::masked},
      {BlockKind::dense, "dense", false, false, "one input", [](const Block&, In in) { return in.size() == 1; },
       kinds::dense},
      {BlockKind::normalise, "normalise", false, false, "one input of its own width",
       [](const Block& block, In in) { return in == Reads{block.width}; }, kinds::normalise},
      {BlockKind::join, "join", false, false, "inputs whose widths add up to its own",
       [](const Block& block, In in) { return std::accumulate(in.begin(), in.end(), 0LL) == block.width; },
       kinds::none},
      {BlockKind::blend, "blend", false, false, "two inputs of its own width, and a third whose width divides that",
       [](const Block& block, In in) {
         return in.size() == 3 && in[0] == block.width && in[1] == block.width && block.width % in[2] == 0;
       },
       kinds::none},
      {BlockKind::attend, "attend", false, false, "a sigmoid, and three inputs of one width that its own divides",
       [](const Block& block, In in) {
         return block.activation == Activation::sigmoid && in == Reads(3, in[0]) && in[0] % block.width == 0;
       },
       kinds::none},
  };
  return table;
}

// Null if there is none of that name.
inline const KindRules* kind_named(const std::string& name) {
  const auto found =
      std::find_if(block_kinds().begin(), block_kinds().end(), [&](const auto& it) { return it.name == name; });
  return found == block_kinds().end() ? nullptr : &*found;
}

inline const KindRules& rules_of(BlockKind kind) {
  const auto found =
      std::find_if(block_kinds().begin(), block_kinds().end(), [=](const auto& it) { return it.kind == kind; });
  return block_kinds().at(found - block_kinds().begin());
}

}  // namespace tfgatenet
