#pragma once

#include <numeric>

#include "torch/objective.h"
#include "torch/optimiser.h"
#include "torch/pipeline.h"
#include "torch/steps.h"

namespace tfgatenet::libtorch {

// Members by heads by samples, as the first `samples` of one member.
inline HeadValues download_heads(const at::Tensor& logits, int member, int samples) {
  const at::Tensor here = logits.cpu();
  HeadValues values;
  values.reset(static_cast<int>(here.size(1)), samples);
  for (int head = 0; head < values.heads(); ++head) {
    std::copy_n(&values_of(here)(member, head, 0), samples, values.head(head));
  }
  return values;
}

// Networks of one shape, as the first dimension of every tensor. Lists have an item for each member.
class Ensemble {
 public:
  // Rows in a pass that only predicts, which bounds its memory.
  static constexpr int kRowsInPass = 4 * kTileSamples;

  Ensemble(const Device& device, const std::vector<const Problem*>& members)
      : stack(device, members),
        problems(stack.numbers(members)),
        pipeline(stack, /*explaining=*/false),
        optimiser(stack, problems),
        parameters(device.zeros({std::ssize(members), static_cast<Index>(stack.network().size())})) {}

  // Room for the losses of these steps, for set_gradient().
  at::Tensor new_totals(const Steps& steps) const {
    return stack.device.zeros({std::ssize(problems), 1, steps.most_samples()});
  }

  // Sets each member's row of `gradient`, which must be 0, and adds its samples' losses to the `totals`.
  void set_gradient(const Batches& batches, const Objective& objective, const at::Tensor& gradient,
                    const at::Tensor& totals) const {
    Pass pass(Purpose::gradient, batches, parameters);
    pipeline.forward(pass);
    pipeline.backward(pass, objective.differentiate(pass, totals), gradient);
  }

  std::vector<double> train(const std::vector<const EpochPlan*>& plans, const Objective& objective,
                            const StopFlag& stop) {
    std::vector<std::vector<Batch>> lists(plans.size());
    std::transform(plans.begin(), plans.end(), lists.begin(), [](const EpochPlan* plan) { return plan->batches; });
    const Steps steps(stack, problems, lists);
    const at::Tensor constants = optimiser.schedule(plans, steps.count());
    const at::Tensor gradient = at::zeros_like(parameters);
    const at::Tensor totals = new_totals(steps);
    for (Index step = 0; step < steps.count() && !stop; ++step) {
      set_gradient(steps.batches(step), objective, gradient, totals);
      optimiser.step(constants[step], parameters, gradient);
    }
    std::vector<double> losses = download<double>(totals.sum({1, 2}));
    for (std::size_t m = 0; m < losses.size(); ++m) {
      const auto with_batch = [](int count, const Batch& batch) { return count + batch.size; };
      losses[m] /= std::max(std::accumulate(lists[m].begin(), lists[m].end(), 0, with_batch), 1);
    }
    return losses;
  }

  // What `take(pass)` picks from passes with these `weights` over each member's rows, with the samples joined up.
  template <class Take>
  at::Tensor evaluate(const at::Tensor& weights, const std::vector<std::vector<int>>& rows, const StopFlag& stop,
                      const Take& take) const {
    std::vector<std::vector<Batch>> lists(rows.size());
    std::transform(rows.begin(), rows.end(), lists.begin(), [](auto& own) { return in_batches(own, kRowsInPass); });
    const Steps steps(stack, problems, lists);
    std::vector<at::Tensor> parts;
    for (Index step = 0; step < steps.count(); ++step) {
      if (stop && step > 0) {
        parts.push_back(parts[0]);
        continue;
      }
      Pass pass(Purpose::values, steps.batches(step), weights);
      pipeline.forward(pass);
      parts.push_back(take(pass));
    }
    return at::cat(parts, 2).cpu();
  }

  std::vector<HeadValues> logits(const at::Tensor& weights, const std::vector<std::vector<int>>& rows,
                                 const StopFlag& stop) const {
    const at::Tensor all = evaluate(weights, rows, stop, [](const Pass& pass) { return pass.logits; });
    std::vector<HeadValues> by_member(rows.size());
    for (int m = 0; m < static_cast<int>(rows.size()); ++m) {
      by_member[m] = download_heads(all, m, static_cast<int>(rows[m].size()));
    }
    return by_member;
  }

  void retain(const std::vector<int>& members) {
    parameters = parameters.index_select(0, stack.device.upload_indices(members));
    optimiser.retain(members);
    problems = picked(problems, members);
  }

  const Stack stack;
  std::vector<Index> problems;  // Each member's number in the stack.
  const Pipeline pipeline;
  Optimiser optimiser;
  at::Tensor parameters;
};

}  // namespace tfgatenet::libtorch
