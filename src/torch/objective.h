#pragma once

#include <algorithm>

#include "torch/losses.h"
#include "torch/pass.h"
#include "torch/stack.h"

namespace tfgatenet::libtorch {

// The members' losses, with their outcomes on the device.
class Objective {
 public:
  // `problems` has each member's number in the stack.
  Objective(const Stack& stack, const std::vector<Index>& problems, const std::vector<const Loss*>& losses)
      : device_(stack.device), kind_(losses[0]->kind()), head_weights_(device_.upload(stack.graph().head_weights())) {
    std::vector<Index> first_rows;
    Index most = 0;
    for (const Index problem : problems) {
      first_rows.push_back(stack.first_row(problem));
      most = std::max(most, stack.rows(problem));
    }
    std::vector<float> outcomes(losses.size() * 2 * most);
    for (std::size_t m = 0; m < losses.size(); ++m) {
      tabulate(*losses[m], static_cast<int>(stack.rows(problems[m])), &outcomes[2 * m * most],
               &outcomes[(2 * m + 1) * most]);
    }
    first_rows_ = device_.upload(first_rows);
    outcomes_ = device_.upload(outcomes).view({std::ssize(losses), 2, most});
  }

  // The gradient at the logits. Adds the samples' losses to `totals`, which is members by 1 by samples or more.
  at::Tensor differentiate(const Pass& pass, const at::Tensor& totals) const {
    return device_.fused ? by_kernels(pass, totals) : by_autograd(pass, totals);
  }

  void retain(const at::Tensor& members) {
    first_rows_ = first_rows_.index_select(0, members);
    outcomes_ = outcomes_.index_select(0, members);
  }

 private:
  static void tabulate(const Loss& loss, int rows, float* targets, float* weights) {
    // Times travel as ranks, since single precision could make ties of them.
    std::vector<double> times;
    for (int row = 0; loss.kind() == LossKind::cox && row < rows; ++row) {
      times.push_back(loss.outcome(row).target);
    }
    std::sort(times.begin(), times.end());
    for (int row = 0; row < rows; ++row) {
      const Outcome outcome = loss.outcome(row);
      const auto rank = std::lower_bound(times.begin(), times.end(), outcome.target) - times.begin();
      targets[row] = times.empty() ? static_cast<float>(outcome.target) : static_cast<float>(rank);
      weights[row] = outcome.weight;
    }
  }

  at::Tensor by_kernels(const Pass& pass, const at::Tensor& totals) const {
    const Batches& batches = pass.batches;
    at::Tensor at_logits = device_.empty(pass.logits.sizes());
    const bool cox = kind_ == LossKind::cox;
    const at::Tensor sets = cox ? device_.empty({batches.members(), batches.samples(), 2}, at::kDouble) : at::Tensor();
    const cuda::Losses losses{kind_,
                              static_cast<int>(batches.members()),
                              address<Index>(batches.sizes),
                              address<int>(batches.rows),
                              address<Index>(first_rows_),
                              values_of(outcomes_),
                              address(head_weights_),
                              values_of(pass.logits),
                              values_of(at_logits),
                              values_of(totals),
                              address<double>(sets)};
    if (cox) {
      device_.launch(cuda::RiskSets{losses});
    }
    device_.launch(cuda::LossBackward{losses});
    return at_logits;
  }

  at::Tensor by_autograd(const Pass& pass, const at::Tensor& totals) const {
    const at::Tensor rows = (pass.batches.rows - first_rows_.unsqueeze(1)).unsqueeze(1);
    const at::Tensor shares = pass.batches.shares();
    const Outcomes outcomes{outcomes_.narrow(1, 0, 1).gather(2, rows).masked_fill(shares == 0, -1),
                            outcomes_.narrow(1, 1, 1).gather(2, rows) * shares};
    const LossValue loss = evaluate_loss(kind_, pass.logits, outcomes, head_weights_.unsqueeze(1));
    totals.select(2, 0).add_((loss.by_member * pass.batches.sizes).unsqueeze(1));
    return loss.at_logits;
  }

  Device device_;
  LossKind kind_;
  at::Tensor head_weights_;
  at::Tensor first_rows_;
  at::Tensor outcomes_;
};

}  // namespace tfgatenet::libtorch
