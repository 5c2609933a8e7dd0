#include "core/graph.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/block_kinds.h"

namespace tfgatenet {
namespace {

bool edges_fit(const Edges& edges, int sources, int targets) {
  if (edges.from.size() != edges.to.size()) {
    return false;
  }
  std::pair<int, int> previous{-1, -1};
  for (int e = 0; e < edges.size(); ++e) {
    const std::pair<int, int> edge{edges.from[e], edges.to[e]};
    if (edge <= previous || edge.first < 0 || edge.first >= sources || edge.second < 0 || edge.second >= targets) {
      return false;
    }
    previous = edge;
  }
  return true;
}

bool shares_fit(const Graph& graph, int index) {
  const Block& block = graph.blocks[index];
  if (block.shares == -1) {
    return true;
  }
  if (block.kind != BlockKind::dense || block.shares < 0 || block.shares >= index) {
    return false;
  }
  const Block& owner = graph.blocks[block.shares];
  return owner.kind == BlockKind::dense && owner.width == block.width && owner.biased == block.biased &&
         graph.blocks[owner.inputs[0]].width == graph.blocks[block.inputs[0]].width;
}

// The source's genes or features block, or -1.
int units_of_source(const Graph& graph, int source) {
  const auto found = std::find_if(graph.blocks.begin(), graph.blocks.end(), [source](const Block& block) {
    return block.source == source && rules_of(block.kind).is_input && block.kind != BlockKind::direct;
  });
  return found == graph.blocks.end() ? -1 : static_cast<int>(found - graph.blocks.begin());
}

bool features_fit(const Graph& graph, int index) {
  const Block& block = graph.blocks[index];
  const int owner = units_of_source(graph, block.source);
  if (block.kind != BlockKind::direct) {
    return owner == index && block.first_feature == 0;
  }
  const int with_units = owner < 0 ? 0 : graph.blocks[owner].width;
  return (block.first_feature == 0 && block.width == with_units) ||
         (block.first_feature >= with_units && block.first_feature < INT_MAX - block.width);
}

void validate_block(const Graph& graph, int index) {
  const Block& block = graph.blocks[index];
  const auto require = [&block](bool holds, const std::string& otherwise) {
    if (!holds) {
      throw std::invalid_argument("Block '" + block.name + "' " + otherwise + ".");
    }
  };
  const KindRules& rules = rules_of(block.kind);
  require(block.width > 0, "has no units");
  require(rules.is_input == block.inputs.empty(), rules.is_input ? "is an input, but reads a block" : "reads no block");
  require(block.source >= 0 && block.source < graph.sources(), "reads a source that the graph lacks");
  require(!rules.is_input || features_fit(graph, index), "reads features that belong to another block");
  for (const int input : block.inputs) {
    require(input >= 0 && input < index, "reads a block that does not come before it");
    require(graph.blocks[input].kind != BlockKind::direct, "reads a block with no units");
  }
  const Reads reads = graph.reads(block);
  require(rules.fits(block, reads), std::string("needs ") + rules.needs);
  const int sources = rules.is_input ? block.width : reads[0];
  require(edges_fit(block.edges, rules.has_edges ? sources : 0, block.width), "has edges that do not fit its units");
  require(shares_fit(graph, index), "shares weights of another shape");
  require(!block.gated || block.kind == BlockKind::masked, "is gated but not masked");
  require(block.dropout >= 0 && block.dropout < 1, "has a dropout rate outside [0, 1)");
}

}  // namespace

std::vector<float> Graph::head_weights() const {
  std::vector<float> weights;
  for (const Block& block : blocks) {
    if (block.has_head() && !shifts_all_logits(block)) {
      weights.push_back(block.head_weight);
    }
  }
  return summed && !weights.empty() ? std::vector<float>(outputs, 1) : weights;
}

int Graph::features(int source) const {
  int count = 0;
  for (const Block& block : blocks) {
    if (block.source == source && rules_of(block.kind).is_input) {
      count = std::max(count, block.first_feature + block.width);
    }
  }
  return count;
}

Reads Graph::reads(const Block& block) const {
  Reads widths(block.inputs.size());
  std::transform(block.inputs.begin(), block.inputs.end(), widths.begin(), [this](int at) { return blocks[at].width; });
  return widths.empty() ? Reads{channels_of(block)} : widths;
}

bool Graph::shifts_all_logits(const Block& block) const { return !summed && block.kind == BlockKind::direct; }

int Graph::credited(int block) const {
  const Block& own = blocks[block];
  const int owner = own.kind == BlockKind::direct && own.first_feature == 0 ? units_of_source(*this, own.source) : -1;
  return owner < 0 ? block : owner;
}

int Graph::first_logit(int block) const {
  const auto has_head = [this](const Block& earlier) { return earlier.has_head() && !shifts_all_logits(earlier); };
  const bool shared = summed || shifts_all_logits(blocks[block]);
  return shared ? 0 : static_cast<int>(std::count_if(blocks.begin(), blocks.begin() + block, has_head));
}

int Graph::units_read(int block) const {
  int count = 0;
  for (const Block& reader : blocks) {
    const bool reads = std::find(reader.inputs.begin(), reader.inputs.end(), block) != reader.inputs.end();
    if (reads && reader.kind != BlockKind::masked) {
      count = blocks[block].width;
    } else if (reads && reader.edges.size() > 0) {
      count = std::max(count, reader.edges.from.back() + 1);
    }
  }
  return count;
}

void validate(const Graph& graph) {
  if (graph.outputs < 1 || (graph.outputs > 1 && !graph.summed)) {
    throw std::invalid_argument("The graph needs one output, or summed heads for several.");
  }
  if (graph.head_weights().empty() ||
      std::any_of(graph.channels.begin(), graph.channels.end(), [](int n) { return n < 1; })) {
    throw std::invalid_argument("The graph needs a channel and a head.");
  }
  if (!std::isfinite(graph.gate.temperature) || graph.gate.temperature <= 0) {
    throw std::invalid_argument("The gate temperature must be positive.");
  }
  for (int index = 0; index < static_cast<int>(graph.blocks.size()); ++index) {
    validate_block(graph, index);
  }
  for (int source = 0; source < graph.sources(); ++source) {
    if (graph.features(source) == 0 || graph.features(source) > INT_MAX / graph.channels[source]) {
      throw std::invalid_argument("Each source of the graph needs an input block, and at most 2^31 inputs.");
    }
  }
}

Adjacency group_edges(const std::vector<int>& by, const std::vector<int>& other, int units) {
  Adjacency grouped{std::vector<int>(units + 1), std::vector<int>(by.size()), std::vector<int>(by.size())};
  for (const int unit : by) {
    ++grouped.start[unit + 1];
  }
  std::partial_sum(grouped.start.begin(), grouped.start.end(), grouped.start.begin());
  std::vector<int> next = grouped.start;
  for (int e = 0; e < static_cast<int>(by.size()); ++e) {
    const int at = next[by[e]]++;
    grouped.other[at] = other[e];
    grouped.edge[at] = e;
  }
  return grouped;
}

}  // namespace tfgatenet
