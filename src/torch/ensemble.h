#pragma once

#include "torch/optimiser.h"
#include "torch/pipeline.h"
#include "torch/steps.h"

namespace tfgatenet::libtorch {

// Members by heads by samples, as the first `samples` of one member.
inline HeadValues download_heads(const at::Tensor& logits, int member, int samples) {
  HeadValues values;
  values.reset(static_cast<int>(logits.size(1)), samples);
  const std::vector<float> flat = download(logits[member].narrow(1, 0, samples));
  for (int head = 0; head < values.heads(); ++head) {
    std::copy_n(flat.begin() + static_cast<Index>(head) * samples, samples, values.head(head));
  }
  return values;
}

// Networks of one shape, as the first dimension of every tensor. Lists have an item for each member.
class Ensemble {
 public:
  // Rows in a pass that only predicts, which bounds its memory.
  static constexpr int kRowsInPass = 4 * kTileSamples;

  Ensemble(const Device& device, const std::vector<const Problem*>& problems)
      : stack(device, problems),
        pipeline(stack),
        optimiser(device, problems),
        parameters(device.zeros({static_cast<Index>(problems.size()), static_cast<Index>(stack.network().size())})),
        head_weights_(device.upload(stack.graph().head_weights()).unsqueeze(1)) {
    for (const Problem* problem : problems) {
      problems_.push_back(stack.number(problem));
    }
  }

  // Adds each member's gradient to its row, and returns its loss.
  at::Tensor add_gradient(const Steps& steps, Index step, LossKind kind, const at::Tensor& gradient) const {
    Pass pass(Purpose::gradient, steps.batches(step), parameters);
    pipeline.forward(pass);
    const LossValue loss = evaluate_loss(kind, pass.logits, steps.outcomes(step), head_weights_);
    pipeline.backward(pass, loss.at_logits, gradient);
    return loss.by_member;
  }

  std::vector<double> train(const std::vector<const EpochPlan*>& plans, const std::vector<const Loss*>& losses,
                            const StopFlag& stop) {
    std::vector<std::vector<Batch>> lists(plans.size());
    std::transform(plans.begin(), plans.end(), lists.begin(), [](const EpochPlan* plan) { return plan->batches; });
    const Steps steps(stack, problems_, lists, losses);
    const at::Tensor constants = optimiser.schedule(plans, steps.count());
    const at::Tensor gradient = at::zeros_like(parameters);
    const at::Tensor by_step = stack.device.zeros(steps.sizes().sizes());
    for (Index step = 0; step < steps.count() && !stop; ++step) {
      by_step[step].copy_(add_gradient(steps, step, losses[0]->kind(), gradient));
      optimiser.step(constants[step], parameters, gradient);
    }
    return download<double>((by_step * steps.sizes()).sum(0) / steps.sizes().sum(0).clamp_min(1));
  }

  // What `take(pass)` picks from passes with these `weights` over each member's rows, with the samples joined up.
  template <class Take>
  at::Tensor evaluate(const at::Tensor& weights, const std::vector<std::vector<int>>& rows, const StopFlag& stop,
                      const Take& take) const {
    std::vector<std::vector<Batch>> lists(rows.size());
    std::transform(rows.begin(), rows.end(), lists.begin(), [](auto& own) { return in_batches(own, kRowsInPass); });
    const Steps steps(stack, problems_, lists);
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
    problems_ = picked(problems_, members);
  }

  const Stack stack;
  const Pipeline pipeline;
  Optimiser optimiser;
  at::Tensor parameters;

 private:
  at::Tensor head_weights_;
  std::vector<Index> problems_;
};

}  // namespace tfgatenet::libtorch
