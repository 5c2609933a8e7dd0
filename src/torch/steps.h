#pragma once

#include <algorithm>

#include "torch/losses.h"
#include "torch/pass.h"
#include "torch/stack.h"

namespace tfgatenet::libtorch {

// The members' lists of batches, lined up as steps and sent to the device in one go.
class Steps {
 public:
  // `problems` has each member's number in the stack. The `losses` may be left out.
  Steps(const Stack& stack, const std::vector<Index>& problems, const std::vector<std::vector<Batch>>& lists,
        const std::vector<const Loss*>& losses = {})
      : members_(static_cast<Index>(lists.size())), problems_(stack.device.upload(problems)) {
    std::vector<Index> rows;
    std::vector<Index> sizes;
    std::vector<Index> keys;
    std::vector<float> targets;
    std::vector<float> weights;
    for (std::size_t step = 0; widest(lists, step) > 0; ++step) {
      const int samples = widest(lists, step);
      for (std::size_t m = 0; m < lists.size(); ++m) {
        const Batch batch = step < lists[m].size() ? lists[m][step] : Batch{};
        for (int i = 0; i < samples; ++i) {
          rows.push_back(stack.first_row(problems[m]) + (i < batch.size ? batch.rows[i] : lists[m][0].rows[0]));
        }
        sizes.push_back(batch.size);
        keys.push_back(static_cast<Index>(batch.key));
        training_ = training_ || batch.training;
        if (!losses.empty()) {
          append_outcomes(batch, *losses[m], targets, weights);
          targets.resize(rows.size(), -1);
          weights.resize(rows.size(), 0);
        }
      }
      start_.push_back(static_cast<Index>(rows.size()));
    }
    rows_ = stack.device.upload(rows);
    sizes_ = stack.device.upload(sizes).view({count(), members_});
    keys_ = stack.device.upload(keys).view({count(), members_});
    outcomes_ = {stack.device.upload(targets), stack.device.upload(weights)};
  }

  Index count() const { return static_cast<Index>(start_.size()) - 1; }
  const at::Tensor& sizes() const { return sizes_; }  // Steps by members.

  Batches batches(Index step) const { return {part(rows_, step), sizes_[step], keys_[step], problems_, training_}; }

  Outcomes outcomes(Index step) const {
    return {part(outcomes_.targets, step).unsqueeze(1), part(outcomes_.weights, step).unsqueeze(1)};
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

  static void append_outcomes(const Batch& batch, const Loss& loss, std::vector<float>& targets,
                              std::vector<float>& weights) {
    // Times travel as ranks, since single precision could make ties of them.
    std::vector<double> times;
    for (int i = 0; loss.kind() == LossKind::cox && i < batch.size; ++i) {
      times.push_back(loss.outcome(batch.rows[i]).target);
    }
    std::sort(times.begin(), times.end());
    for (int i = 0; i < batch.size; ++i) {
      const Outcome outcome = loss.outcome(batch.rows[i]);
      const auto rank = std::lower_bound(times.begin(), times.end(), outcome.target) - times.begin();
      targets.push_back(times.empty() ? static_cast<float>(outcome.target) : static_cast<float>(rank));
      weights.push_back(outcome.weight / static_cast<float>(batch.size));
    }
  }

  at::Tensor part(const at::Tensor& all, Index step) const {
    return all.slice(0, start_[step], start_[step + 1]).view({members_, -1});
  }

  Index members_;
  at::Tensor problems_;
  std::vector<Index> start_{0};
  bool training_ = false;
  at::Tensor rows_;
  at::Tensor sizes_;
  at::Tensor keys_;
  Outcomes outcomes_;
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
