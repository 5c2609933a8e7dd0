#pragma once

#include <algorithm>
#include <climits>
#include <span>
#include <utility>

#include "core/engine.h"
#include "torch/device.h"
#include "torch/padding.h"

namespace tfgatenet::libtorch {

// An Adjacency for each problem, in the form that kernels read.
struct StackedLinks {
  at::Tensor start;
  at::Tensor other;
  at::Tensor edge;

  operator cuda::Links() const {
    return {address<int>(start), address<int>(other), address<int>(edge), static_cast<int>(start.size(1)) - 1,
            static_cast<int>(other.size(1))};
  }
};

struct StackedRuns {
  at::Tensor start;

  int count() const { return static_cast<int>(start.size(0)) - 1; }
  operator cuda::Runs() const { return {address<int>(start), count()}; }
};

struct StackedCues {
  StackedLinks targets;
  StackedLinks regulators;
  at::Tensor tf;

  int count() const { return static_cast<int>(tf.size(1)); }
  operator cuda::Cues() const { return {targets, regulators, address<int>(tf)}; }
};

// Problems that can share a group, on a device. Their samples are numbered one problem after another.
class Stack {
 public:
  // Each problem is stored once, however often it is listed.
  Stack(const Device& device, const std::vector<const Problem*>& problems)
      : device(device), network_(network_for_all(problems)) {
    for (const Problem* problem : problems) {
      if (number(problem) == static_cast<Index>(problems_.size())) {
        problems_.push_back(problem);
        first_row_.push_back(first_row_.back() + problem->inputs.samples());
      }
    }
    for (int source = 0; source < graph().sources(); ++source) {
      sources_.push_back(upload_cells(source));
      sources_.back().present = upload_presence(source);
    }
  }

  const Network& network() const { return network_; }
  const Graph& graph() const { return network().graph(); }
  std::vector<Index> numbers(const std::vector<const Problem*>& problems) const {
    std::vector<Index> found(problems.size());
    std::ranges::transform(problems, found.begin(), [this](const Problem* it) { return number(it); });
    return found;
  }
  Index first_row(Index problem) const { return first_row_[problem]; }
  Index rows(Index problem) const { return first_row_[problem + 1] - first_row_[problem]; }
  const std::vector<const Problem*>& problems() const { return problems_; }
  const cuda::Cells& cells(int source) const { return sources_[source].cells; }

  // Whether it is an input block whose source some sample lacks.
  bool has_gaps(int block) const {
    const Block& own = graph().blocks[block];
    return own.inputs.empty() && sources_[own.source].present.defined();
  }

  // For such a block, members by 1 by samples: 1 for the `rows` that have its source, and else 0.
  at::Tensor presence(int block, const at::Tensor& rows) const {
    const at::Tensor& present = sources_[graph().blocks[block].source].present;
    return present.index_select(0, rows.flatten()).view({rows.size(0), 1, rows.size(1)});
  }

  // In whichever problem reads the most.
  int units_read(int block) const {
    int most = 0;
    for (const Problem* problem : problems_) {
      most = std::max(most, problem->network.graph().units_read(block));
    }
    return most;
  }

  // Problems by the integers that `list(edges)` makes of a block's edges, with zeros after the shorter lists.
  template <class List>
  at::Tensor stack_edges(int block, const List& list) const {
    std::vector<std::vector<int>> lists;
    std::size_t longest = 0;
    for (const Problem* problem : problems_) {
      longest = std::max(longest, lists.emplace_back(list(problem->network.graph().blocks[block].edges)).size());
    }
    std::vector<int> all(lists.size() * longest);
    for (std::size_t p = 0; p < lists.size(); ++p) {
      std::ranges::copy(lists[p], all.data() + p * longest);
    }
    return device.upload(all).view({std::ssize(lists), static_cast<Index>(longest)});
  }

  StackedLinks incoming(int block) const {
    return links(block, [&](const Edges& it) { return group_edges(it.to, it.from, graph().blocks[block].width); });
  }

  StackedLinks outgoing(int block, int sources) const {
    return links(block, [&](const Edges& it) { return group_edges(it.from, it.to, sources); });
  }

  StackedCues cues(int block) const {
    int count = 0;
    for (const Problem* problem : problems_) {
      const std::vector<int> cues = cues_of(problem->network.graph().blocks[block].edges);
      count = std::max(count, cues.empty() ? 0 : cues.back() + 1);
    }
    const auto tfs = [count](const Edges& edges) {
      std::vector<int> tf(count, -1);
      const std::vector<int> cues = cues_of(edges);
      for (int e = 0; e < edges.size(); ++e) {
        tf[cues[e]] = edges.from[e];
      }
      return tf;
    };
    return {links(block, [&](const Edges& it) { return group_edges(cues_of(it), it.to, count); }),
            links(block, [&](const Edges& it) { return group_edges(it.to, cues_of(it), graph().blocks[block].width); }),
            stack_edges(block, tfs)};
  }

  const Device device;

 private:
  struct StackedSource {
    at::Tensor words;
    at::Tensor features;
    at::Tensor values;
    cuda::Cells cells;   // Points into those.
    at::Tensor present;  // By row. Undefined if all have it.
  };

  Index number(const Problem* problem) const { return std::ranges::find(problems_, problem) - problems_.begin(); }

  // The cue of each edge from a TF.
  static std::vector<int> cues_of(const Edges& edges) {
    std::vector<int> cues(edges.size());
    for (int e = 1, first = 0; e < edges.size(); ++e) {
      const bool opens = edges.from[e] != edges.from[first] || e - first == cuda::Cues::kMostTargets;
      cues[e] = cues[e - 1] + (opens ? 1 : 0);
      first = opens ? e : first;
    }
    return cues;
  }

  template <class Regroup>
  StackedLinks links(int block, const Regroup& regroup) const {
    const auto stack = [&](std::vector<int> Adjacency::*part) {
      return stack_edges(block, [&](const Edges& edges) { return regroup(edges).*part; });
    };
    return {stack(&Adjacency::start), stack(&Adjacency::other), stack(&Adjacency::edge)};
  }

  StackedSource upload_cells(int source) const {
    const int channels = graph().channels[source];
    const int words_per_row = graph().features(source) / 32 + 1;
    std::size_t count = 1;
    for (const Problem* problem : problems_) {
      count += problem->inputs.source(source).cells();
    }
    if (count > INT_MAX - cuda::Frame::kStrands) {
      throw std::bad_alloc();
    }
    std::vector<cuda::CellWord> words(first_row_.back() * words_per_row);
    std::vector<int> features{0};
    std::vector<float> values(count * channels);
    cuda::CellWord* of_row = words.data();
    for (const Problem* problem : problems_) {
      // Features past those of the first block come after its padding.
      const int own = problem->network.graph().blocks[0].width;
      for (int row = 0; row < problem->inputs.samples(); ++row, of_row += words_per_row) {
        const Source::Sample x = problem->inputs.source(source).sample(row);
        for (const Source::Entry& entry : std::span(x.entries, x.entry_count)) {
          values[(features.size() + entry.cell) * channels + entry.column % channels] = entry.value;
        }
        for (int feature : std::span(x.features, x.cell_count)) {
          feature += feature < own ? 0 : graph().blocks[0].width - own;
          of_row[feature / 32].present |= 1U << (feature % 32);
          features.push_back(feature);
        }
      }
    }
    int next = 1;
    for (cuda::CellWord& word : words) {
      word.first = std::exchange(next, next + cuda::count_bits(word.present));
    }
    StackedSource made{
        device.upload<cuda::CellWord, int>(words), device.upload(features), device.upload(values), {}, {}};
    made.cells = {address<cuda::CellWord>(made.words), address<int>(made.features), address(made.values), words_per_row,
                  channels};
    return made;
  }

  at::Tensor upload_presence(int source) const {
    std::vector<float> present;
    for (const Problem* problem : problems_) {
      for (int row = 0; row < problem->inputs.samples(); ++row) {
        present.push_back(problem->inputs.source(source).has(row) ? 1 : 0);
      }
    }
    return std::ranges::count(present, 0) > 0 ? device.upload(present) : at::Tensor();
  }

  Network network_;
  std::vector<const Problem*> problems_;
  std::vector<Index> first_row_{0};
  std::vector<StackedSource> sources_;
};

}  // namespace tfgatenet::libtorch
