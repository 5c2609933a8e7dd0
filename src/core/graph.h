#pragma once

#include <string>
#include <vector>

namespace tfgatenet {

enum class BlockKind;  // See block_kinds.h.

enum class Activation { identity, tanh, relu, sigmoid };

// Sorted by `from`, then by `to`, each pair once. Edge weights are stored in this order.
struct Edges {
  std::vector<int> from;
  std::vector<int> to;

  int size() const { return static_cast<int>(from.size()); }
};

struct Block {
  std::string name;
  BlockKind kind{};
  int width = 0;
  std::vector<int> inputs;  // Earlier blocks.
  Edges edges;
  bool gated = false;
  bool biased = true;
  bool factored = false;  // Each weight of a masked block is trained as a product with a strength that starts at 1.
  Activation activation = Activation::identity;  // Genes always take tanh.
  int shares = -1;                               // An earlier dense block whose weights this one uses.
  float dropout = 0;                             // On what later blocks read. The head reads before it.
  float head_weight = 0;                         // The share of this block's head in the loss; 0 for no head.

  // Of an input block. A sample that lacks the source has 0 for the block's units and its head, bias included.
  int source = 0;
  int first_feature = 0;  // Of a direct block: either 0, for the features that have units, or past those.

  // Weights start uniform within these bounds, and those on edges around `weight_start`.
  float weight_start = 0;
  float weight_bound = 0;
  float bias_bound = 0;
  float cue_bound = 0;

  float decay = 0;
  float head_decay = 0;
  float head_sparsity = 0;  // An L1 penalty.
  float head_pace = 1;      // A factor on the learning rate.

  bool has_head() const { return head_weight > 0; }
};

struct GateSettings {
  float temperature = 1;
  float mean_penalty = 0;
  float entropy_penalty = 0;
};

// The width of each of a block's inputs. For an input block, the one number of its channels.
using Reads = std::vector<int>;

// A model as data. A source has at most one genes or features block, with a unit for each of the source's features but
// the last ones, which only direct blocks read.
struct Graph {
  std::vector<int> channels{1};  // By source.
  bool summed = false;  // The heads add up to one logit for each output. Otherwise each head is a logit of its own.
  int outputs = 1;
  GateSettings gate;
  std::vector<Block> blocks;

  // The share of each logit in the loss.
  std::vector<float> head_weights() const;

  int sources() const { return static_cast<int>(channels.size()); }
  int features(int source) const;
  int channels_of(const Block& block) const { return channels[block.source]; }
  Reads reads(const Block& block) const;

  // Among heads that are not summed, a direct block has no logit of its own, and adds to each of theirs.
  bool shifts_all_logits(const Block& block) const;

  // The block that is credited with a block's attributions, so that each input has one: for a direct block on features
  // that have units, the block of those. Otherwise itself.
  int credited(int block) const;

  // Where the head of a block stands among the logits.
  int first_logit(int block) const;

  // One past the last unit of a block that another reads. Graphs list the genes with no pathway last.
  int units_read(int block) const;
};

// Throws std::invalid_argument unless every engine can run the graph.
void validate(const Graph& graph);

// Edges grouped by one end: those of unit u are start[u] to start[u + 1].
struct Adjacency {
  std::vector<int> start;
  std::vector<int> other;  // The unit at the far end.
  std::vector<int> edge;   // The position in Edges.

  int degree(int unit) const { return start[unit + 1] - start[unit]; }
};

Adjacency group_edges(const std::vector<int>& by, const std::vector<int>& other, int units);

}  // namespace tfgatenet
