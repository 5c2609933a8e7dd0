#pragma once

#include <algorithm>

#include "torch/pass.h"
#include "torch/stack.h"

namespace tfgatenet::libtorch {

// The members' lists of batches, lined up as steps and sent to the device in one go.
class Steps {
 public:
  // `problems` has each member's number in the stack.
  Steps(const Stack& stack, const std::vector<Index>& problems, const std::vector<std::vector<Batch>>& lists)
      : members_(static_cast<Index>(lists.size())), problems_(stack.device.upload(problems)) {
    for (std::size_t step = 0; widest(lists, step) > 0; ++step) {
      start_.push_back(start_.back() + members_ * widest(lists, step));
      most_samples_ = std::max(most_samples_, widest(lists, step));
    }
    std::vector<int> rows(start_.back());
    std::vector<Index> sizes;
    std::vector<Index> keys;
    auto next = rows.begin();
    for (std::size_t step = 0; step + 1 < start_.size(); ++step) {
      const int samples = widest(lists, step);
      for (std::size_t m = 0; m < lists.size(); ++m) {
        const Batch batch = step < lists[m].size() ? lists[m][step] : Batch{};
        const auto first = static_cast<int>(stack.first_row(problems[m]));
        next = std::transform(batch.rows, batch.rows + batch.size, next, [first](int row) { return first + row; });
        next = std::fill_n(next, samples - batch.size, first + lists[m][0].rows[0]);
        sizes.push_back(batch.size);
        keys.push_back(static_cast<Index>(batch.key));
        training_ = training_ || batch.training;
      }
    }
    rows_ = stack.device.upload(rows);
    sizes_ = stack.device.upload(sizes).view({count(), members_});
    keys_ = stack.device.upload(keys).view({count(), members_});
  }

  Index count() const { return static_cast<Index>(start_.size()) - 1; }
  int most_samples() const { return most_samples_; }

  Batches batches(Index step) const {
    const at::Tensor rows = rows_.slice(0, start_[step], start_[step + 1]).view({members_, -1});
    return {rows, sizes_[step], keys_[step], problems_, training_};
  }

 private:
  // In whole tiles; 0 once all lists have ended.
  static int widest(const std::vector<std::vector<Batch>>& lists, std::size_t step) {
    int tiles = 0;
    for (const std::vector<Batch>& list : lists) {
      tiles = std::max(tiles, step < list.size() ? list[step].tiles() : 0);
    }
    return tiles * kTileSamples;
  }

  Index members_;
  at::Tensor problems_;
  std::vector<Index> start_{0};
  int most_samples_ = 0;
  bool training_ = false;
  at::Tensor rows_;
  at::Tensor sizes_;
  at::Tensor keys_;
};

// The rows in batches of at most `size`, with no dropout.
inline std::vector<Batch> in_batches(const std::vector<int>& rows, int size) {
  std::vector<Batch> batches;
  for (std::size_t first = 0; first < rows.size(); first += size) {
    batches.push_back({&rows[first], static_cast<int>(std::min<std::size_t>(size, rows.size() - first))});
  }
  return batches;
}

}  // namespace tfgatenet::libtorch
