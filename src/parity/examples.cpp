#include "parity/examples.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "core/outcome_losses.h"

namespace tfgatenet {
namespace {

class Builder {
 public:
  explicit Builder(int seed) : random(seed, Stream::resampling) { graph.gate = {0.5F, 0.2F, 0.3F}; }

  int add(BlockKind kind, int width, std::vector<int> inputs, Activation activation = Activation::identity) {
    Block block;
    block.name = "block" + std::to_string(graph.blocks.size());
    block.kind = kind;
    block.width = width;
    block.inputs = std::move(inputs);
    block.activation = activation;
    block.weight_bound = block.cue_bound = 0.5;
    graph.blocks.push_back(block);
    return static_cast<int>(graph.blocks.size()) - 1;
  }

  Block& last() { return graph.blocks.back(); }

  // Leaves some sources and targets with no edge, but never the three that carry the signal.
  Edges edges(int sources, int targets, int one_in) {
    Edges result;
    for (int from = 0; from < sources; ++from) {
      for (int to = 0; to < targets; ++to) {
        if (random.below(one_in) == 0 || (from < 3 && to == 0)) {
          result.from.push_back(from);
          result.to.push_back(to);
        }
      }
    }
    return result;
  }

  void genes(bool tf, bool gated, bool masked, bool gene_head) {
    graph.channels = {1 + random.below(3)};
    int below = add(BlockKind::genes, 50 + random.below(30), {});
    last().edges = tf ? edges(last().width, last().width, 60) : Edges{};
    last().dropout = 0.5;
    last().head_weight = gene_head ? 1 : 0;
    int sources = last().width - 15;
    for (const int width : {33 + random.below(8), 2 + random.below(8), 1}) {
      below = add(masked ? BlockKind::masked : BlockKind::dense, width, {below}, Activation::tanh);
      last().edges = masked ? edges(sources, width, width > 10 ? 15 : 3) : Edges{};
      last().gated = gated;
      last().dropout = 0.1F;
      last().head_weight = 1 + static_cast<float>(below);
      sources = width;
    }
  }

  int branch(int width) {
    const int linear = add(BlockKind::masked, 33 + random.below(4), {0});
    last().edges = edges(graph.blocks[0].width, last().width, 4);
    last().biased = false;
    const int normal = add(BlockKind::normalise, last().width, {linear}, Activation::tanh);
    last().dropout = 0.1F;
    return add(BlockKind::dense, width, {normal});
  }

  void branches(const std::string& fusion) {
    constexpr int kWidth = 6;
    add(BlockKind::features, 34, {});
    const int p = branch(kWidth);
    const int s = branch(kWidth);
    if (fusion == "attention") {
      const int query = add(BlockKind::dense, kWidth, {p});
      const int key_p = add(BlockKind::dense, kWidth, {p});
      const int key_s = add(BlockKind::dense, kWidth, {s});
      last().shares = key_p;
      add(BlockKind::blend, kWidth, {p, s, add(BlockKind::attend, 2, {query, key_p, key_s}, Activation::sigmoid)});
    } else {
      const int both = add(BlockKind::join, 2 * kWidth, {p, s});
      const int share = add(BlockKind::dense, fusion == "scalar" ? 1 : kWidth, {both}, Activation::sigmoid);
      add(BlockKind::blend, kWidth, {p, s, share});
    }
    last().head_weight = 1;
  }

  void direct(int source, int first_feature, int width) {
    add(BlockKind::direct, width, {});
    last().head_weight = 1;
    last().source = source;
    last().first_feature = first_feature;
  }

  // A path on the input block's features, and one on two more, the second credited to the first.
  void direct_paths(bool summed) {
    graph.summed = summed;
    direct(0, 0, graph.blocks[0].width);
    direct(0, graph.blocks[0].width, 2);
    last().edges = {{0, 1}, {0, 0}};
  }

  void plain() {
    add(BlockKind::features, 20, {});
    last().head_weight = 1;
    last().dropout = 0.2F;
    add(BlockKind::dense, 9, {0}, Activation::relu);
    last().head_weight = 1;
  }

  // Genes in two sources and features in a third meet in one layer. A fourth has only a direct block.
  void sources(bool summed) {
    graph.summed = summed;
    graph.channels = {2, 3, 1, 2};
    int units = 0;
    for (int source = 0; source < 3; ++source) {
      add(source < 2 ? BlockKind::genes : BlockKind::features, 30 + random.below(10), {});
      last().source = source;
      last().edges = source < 2 ? edges(last().width, last().width, 40) : Edges{};
      last().dropout = 0.25F * static_cast<float>(source);
      last().head_weight = 1;
      units += last().width;
    }
    const int own = add(BlockKind::masked, 5, {1}, Activation::tanh);
    last().edges = edges(20, 5, 3);
    const int all = add(BlockKind::join, units + 5, {0, 2, 1, own});
    add(BlockKind::masked, 9, {all}, Activation::tanh);
    last().edges = edges(units + 5, 9, 6);
    last().gated = true;
    last().head_weight = 1;
    direct(1, 0, graph.blocks[1].width);
    direct(2, graph.blocks[2].width, 2);
    direct(3, 0, 5);
  }

  // A block of this kind in the widest shape that fits, so that a new kind is tested as soon as it is in the table.
  void lone(const KindRules& rules) {
    constexpr int kWidth = 12;
    add(BlockKind::features, 10, {});
    for (int width = 3 * kWidth; width > 0; --width) {
      for (int inputs = 3; inputs > 0; --inputs) {
        Block trial;
        trial.width = width;
        trial.activation = Activation::sigmoid;
        if (rules.fits(trial, Reads(inputs, kWidth))) {
          std::vector<int> below(inputs);
          for (int& input : below) {
            input = add(BlockKind::masked, kWidth, {0}, Activation::tanh);
            last().edges = edges(10, kWidth, 2);
          }
          add(rules.kind, width, below, trial.activation);
          last().edges = rules.has_edges ? edges(kWidth, width, 3) : Edges{};
          last().dropout = 0.1F;
          add(BlockKind::dense, 4, {inputs + 1}, Activation::tanh);
          last().head_weight = 1;
          return;
        }
      }
    }
    throw std::logic_error(std::string("A block of the kind ") + rules.name + " needs a graph of its own.");
  }

  void penalise() {
    for (Block& block : graph.blocks) {
      block.factored = block.kind == BlockKind::masked;
      block.decay = 0.01F;
      block.head_decay = 0.02F;
      block.head_sparsity = block.kind == BlockKind::direct ? 0.01F : 0;
      block.head_pace = 0.5;
    }
  }

  Graph graph;
  Random random;
};

// With ties among the times, and some of them censored.
std::shared_ptr<const Loss> loss_for(const std::string& name, const std::vector<int>& labels, const Graph& graph) {
  std::vector<int> rows(labels.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<double> values;
  std::vector<int> classes;
  std::vector<int> events;
  for (const int row : rows) {
    values.push_back(row % 7 / 4.0 - labels[row]);
    classes.push_back(labels[row] == 1 ? 2 : row % 2);
    events.push_back(row % 4 == 0 ? 0 : 1);
  }
  if (name == "multiclass") {
    return std::make_shared<MulticlassLoss>(classes, graph.outputs);
  }
  if (name == "squared") {
    return std::make_shared<SquaredLoss>(values);
  }
  if (name == "cox") {
    return std::make_shared<CoxLoss>(values, events);
  }
  return std::make_shared<BinaryLoss>(labels, rows, graph.head_weights());
}

// With several sources, most samples lack one, and some lack all.
Source random_source(const Graph& graph, int source, const std::vector<int>& labels, Random& random) {
  const int samples = static_cast<int>(labels.size());
  const int channels = graph.channels[source];
  const bool sparse = graph.blocks[source].kind == BlockKind::genes;
  std::vector<bool> present(samples);
  std::vector<Measurement> values;
  for (int sample = 0; sample < samples; ++sample) {
    present[sample] = graph.sources() == 1 || ((sample + source) % 5 != 4 && sample % 11 != 10);
    if (present[sample] && labels[sample] == 1) {
      values.push_back({sample, random.below(3), 0, 3});
    }
    for (int column = 3 * channels; present[sample] && column < graph.features(source) * channels; ++column) {
      if (!sparse || random.below(12) == 0) {
        values.push_back({sample, column / channels, column % channels, 2 * random.symmetric()});
      }
    }
  }
  return {samples, graph.features(source), channels, values, present};
}

bool is_outcome(const std::string& name) {
  const std::vector<std::string> names = outcome_names();
  return std::find(names.begin(), names.end(), name) != names.end();
}

}  // namespace

std::vector<std::string> graph_names() {
  std::vector<std::string> names{"gated",         "no_tf",         "no_gate",   "no_gene_head",  "dense_genes",
                                 "complementary", "scalar",        "attention", "plain",         "summed_genes",
                                 "summed_plain",  "shifted_heads", "sources",   "summed_sources"};
  for (const KindRules& kind : block_kinds()) {
    if (!kind.is_input) {
      names.emplace_back(kind.name);
    }
  }
  return names;
}

std::vector<std::string> outcome_names() { return {"multiclass", "squared", "cox"}; }

Graph random_graph(const std::string& name, int seed) {
  Builder builder(seed);
  if (const KindRules* kind = kind_named(name)) {
    builder.lone(*kind);
  } else if (name == "sources" || name == "summed_sources") {
    builder.sources(name != "sources");
    return builder.graph;
  } else if (name == "plain" || name == "summed_plain") {
    builder.plain();
  } else if (name == "complementary" || name == "scalar" || name == "attention") {
    builder.branches(name);
  } else {
    const bool masked = name != "dense_genes";
    builder.genes(name != "no_tf", masked && name != "no_gate", masked, name != "no_gene_head");
  }
  if (name.rfind("summed", 0) == 0 || is_outcome(name) || name == "shifted_heads") {
    builder.direct_paths(name != "shifted_heads");
  }
  if (is_outcome(name)) {
    builder.graph.outputs = name == "multiclass" ? 3 : 1;
    builder.penalise();
  }
  return builder.graph;
}

Example::Example(const std::string& name, int samples, int seed) : labels(samples) {
  const Graph graph = random_graph(name, seed);
  Random random(seed, Stream::epochs);
  for (int sample = 0; sample < samples; sample += 3) {
    labels[sample] = 1;
  }
  std::vector<Source> sources;
  sources.reserve(graph.sources());
  for (int source = 0; source < graph.sources(); ++source) {
    sources.push_back(random_source(graph, source, labels, random));
  }
  problem = std::make_shared<Problem>(graph, Inputs(std::move(sources)));
  loss = loss_for(name, labels, graph);
  if (name == "multiclass") {
    readout = std::make_shared<Softmax>(1);
  } else if (is_outcome(name)) {
    readout = std::make_shared<Linear>();
  }
  draw(seed, random);
}

Example::Example(std::shared_ptr<const Problem> problem, std::shared_ptr<const Loss> loss, int seed)
    : problem(std::move(problem)), loss(std::move(loss)) {
  Random random(seed, Stream::epochs);
  draw(seed, random);
}

void Example::draw(int seed, Random& random) {
  parameters = problem->network.initial_parameters(seed);
  for (const Tensor& tensor : problem->network.tensors()) {
    for (std::size_t i = 0; i < tensor.size; ++i) {
      parameters[tensor.offset + i] += 0.2F * random.symmetric();
    }
  }
  rows.resize(problem->inputs.samples());
  std::iota(rows.begin(), rows.end(), 0);
  random.shuffle(rows);
}

Example Example::variant(int shift) const {
  Graph graph = problem->network.graph();
  for (Block& block : graph.blocks) {
    const int sources = block.inputs.empty() ? block.width : graph.blocks[block.inputs[0]].width;
    std::vector<std::pair<int, int>> edges(block.edges.size());
    for (int e = 0; e < block.edges.size(); ++e) {
      edges[e] = {(block.edges.from[e] + 5 * shift) % sources, (block.edges.to[e] + shift) % block.width};
    }
    std::sort(edges.begin(), edges.end());
    for (int e = 0; e < block.edges.size(); ++e) {
      std::tie(block.edges.from[e], block.edges.to[e]) = edges[e];
    }
    block.decay += 0.01F * static_cast<float>(1 + shift);
  }
  Example moved = *this;
  moved.problem = std::make_shared<Problem>(graph, problem->inputs);
  return moved;
}

std::unique_ptr<Engine> Example::engine(const Backend& kind) const {
  std::unique_ptr<Engine> result = kind.make_engine(*problem);
  result->set_parameters(parameters);
  return result;
}

}  // namespace tfgatenet
