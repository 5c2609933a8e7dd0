#pragma once

#include <algorithm>
#include <climits>
#include <utility>

#include "core/engine.h"
#include "torch/device.h"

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

// Problems of one shape on a device. Their samples are numbered one problem after another.
class Stack {
 public:
  // Each problem is stored once, however often it is listed.
  Stack(const Device& device, const std::vector<const Problem*>& problems) : device(device) {
    for (const Problem* problem : problems) {
      if (number(problem) == static_cast<Index>(problems_.size())) {
        problems_.push_back(problem);
        first_row_.push_back(first_row_.back() + problem->inputs.samples());
      }
    }
    upload_cells();
  }

  const Network& network() const { return problems_[0]->network; }
  const Graph& graph() const { return network().graph(); }
  Index number(const Problem* problem) const {
    return std::find(problems_.begin(), problems_.end(), problem) - problems_.begin();
  }
  Index first_row(Index problem) const { return first_row_[problem]; }
  const cuda::Cells& cells() const { return cells_; }

  // In whichever problem reads the most.
  int units_read(int block) const {
    int most = 0;
    for (const Problem* problem : problems_) {
      most = std::max(most, problem->network.graph().units_read(block));
    }
    return most;
  }

  // Problems by the integers that `list(edges)` makes of a block's edges.
  template <class List>
  at::Tensor stack_edges(int block, const List& list) const {
    std::vector<int> all;
    for (const Problem* problem : problems_) {
      const std::vector<int> part = list(problem->network.graph().blocks[block].edges);
      all.insert(all.end(), part.begin(), part.end());
    }
    const auto count = static_cast<Index>(problems_.size());
    return device.upload(all).view({count, static_cast<Index>(all.size()) / count});
  }

  StackedLinks incoming(int block) const { return links(block, &Edges::to, &Edges::from, graph().blocks[block].width); }
  StackedLinks outgoing(int block, int sources) const { return links(block, &Edges::from, &Edges::to, sources); }

  const Device device;

 private:
  using End = std::vector<int> Edges::*;

  StackedLinks links(int block, End by, End other, int units) const {
    const auto stack = [&](std::vector<int> Adjacency::*part) {
      return stack_edges(block, [&](const Edges& edges) { return group_edges(edges.*by, edges.*other, units).*part; });
    };
    return {stack(&Adjacency::start), stack(&Adjacency::other), stack(&Adjacency::edge)};
  }

  // Calls use(row, sample) in the order of the rows.
  template <class Use>
  void for_samples(const Use& use) const {
    int row = 0;
    for (const Problem* problem : problems_) {
      for (int own_row = 0; own_row < problem->inputs.samples(); ++own_row) {
        use(row++, problem->inputs.sample(own_row));
      }
    }
  }

  void upload_cells() {
    const int channels = graph().channels;
    const int words_per_feature = static_cast<int>(first_row_.back() + 31) / 32;
    std::vector<cuda::CellWord> words(static_cast<std::size_t>(graph().features()) * words_per_feature);
    for_samples([&](int row, const Inputs::Sample& x) {
      for (int cell = 0; cell < x.cell_count; ++cell) {
        words[static_cast<Index>(x.features[cell]) * words_per_feature + row / 32].present |= 1U << (row % 32);
      }
    });
    Index count = 1;
    for (cuda::CellWord& word : words) {
      word.first = static_cast<std::int32_t>(std::exchange(count, count + __builtin_popcount(word.present)));
    }
    if (count > INT_MAX) {
      throw std::bad_alloc();
    }
    std::vector<float> values(count * channels);
    const cuda::Cells here{words.data(), values.data(), words_per_feature, channels};
    for_samples([&](int row, const Inputs::Sample& x) {
      for (int e = 0; e < x.entry_count; ++e) {
        const int column = x.entries[e].column;
        values[here.at(column / channels, row) - values.data() + column % channels] = x.entries[e].value;
      }
    });
    words_ = device.upload<cuda::CellWord, int>(words);
    values_ = device.upload(values);
    cells_ = {address<cuda::CellWord>(words_), address(values_), words_per_feature, channels};
  }

  std::vector<const Problem*> problems_;
  std::vector<Index> first_row_{0};
  at::Tensor words_;
  at::Tensor values_;
  cuda::Cells cells_;
};

}  // namespace tfgatenet::libtorch
