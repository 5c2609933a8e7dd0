#pragma once

// The core's losses in LibTorch's operations, as a check on their kernels.

#include <torch/csrc/autograd/autograd.h>

#include <cmath>

#include "core/loss.h"
#include "torch/device.h"

namespace tfgatenet::libtorch {

// For a step, members by 1 by samples.
struct Outcomes {
  at::Tensor targets;  // For Cox, the order of the times; -1 for the copies that fill a row.
  at::Tensor weights;  // Outcome::weight over the batch's size; 0 for those copies.
};

// Each member's sum of its samples' terms, by Efron's rule. Sorted by time, a risk set is a tail of the row.
inline at::Tensor cox_loss(const at::Tensor& logits, const Outcomes& outcomes) {
  const auto [times, order] = outcomes.targets.sort(/*stable=*/true, 2, /*descending=*/false);
  const at::Tensor weights = outcomes.weights.gather(2, order);
  const at::Tensor events = (weights > 0).to(at::kDouble);
  const at::Tensor risk = (logits.to(at::kDouble) - logits.detach().amax(2, true)).gather(2, order);
  const at::Tensor first = at::searchsorted(times, times);
  const at::Tensor end = at::searchsorted(times, times, false, /*right=*/true);
  const auto tails = [](const at::Tensor& x) { return at::constant_pad_nd(x.flip(2).cumsum(2).flip(2), {0, 1}); };
  const auto among_ties = [&](const at::Tensor& tail) { return tail.gather(2, first) - tail.gather(2, end); };

  const at::Tensor deaths = tails(events);
  const at::Tensor died_before = deaths.gather(2, first) - deaths.narrow(2, 0, events.size(2));
  const at::Tensor gone = died_before / among_ties(deaths).clamp_min(1);
  const at::Tensor remaining = tails(risk.exp()).gather(2, first) - gone * among_ties(tails(risk.exp() * events));
  return weights * (at::where(weights > 0, remaining, 1).log() - risk);
}

// Terms whose sum, for each member, is the mean loss of its batch. `head_weights` is heads by 1.
inline at::Tensor loss_terms(LossKind kind, const at::Tensor& logits, const Outcomes& outcomes,
                             const at::Tensor& head_weights) {
  switch (kind) {
    case LossKind::binary:
      return at::softplus(logits * (1 - 2 * outcomes.targets)) * (outcomes.weights * head_weights);
    case LossKind::multiclass:
      return -logits.log_softmax(1).gather(1, outcomes.targets.clamp_min(0).to(at::kLong)) * outcomes.weights;
    case LossKind::squared:
      return (logits - outcomes.targets).square() / 2 * outcomes.weights;
    case LossKind::cox:
      return cox_loss(logits, outcomes);
  }
  throw std::invalid_argument("Unknown kind of loss.");
}

struct LossValue {
  at::Tensor by_member;
  at::Tensor at_logits;
};

inline LossValue evaluate_loss(LossKind kind, const at::Tensor& logits, const Outcomes& outcomes,
                               const at::Tensor& head_weights) {
  const at::Tensor tracked = logits.detach().requires_grad_();
  const at::Tensor by_member = loss_terms(kind, tracked, outcomes, head_weights).sum({1, 2});
  return {by_member.detach(), torch::autograd::grad({by_member}, {tracked}, {at::ones_like(by_member)})[0]};
}

}  // namespace tfgatenet::libtorch
