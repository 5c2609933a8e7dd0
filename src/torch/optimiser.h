#pragma once

#include <algorithm>

#include "core/group.h"
#include "torch/stack.h"

namespace tfgatenet::libtorch {

// Adam for every member, each with its own penalties, rate and count of steps.
class Optimiser {
 public:
  // `problems` has each member's number in the stack.
  Optimiser(const Stack& stack, const std::vector<Index>& problems)
      : device_(stack.device), steps_taken_(problems.size()), problems_(device_.upload(problems)) {
    std::vector<cuda::Rule> rules;
    for (const Problem* problem : stack.problems()) {
      for (std::size_t t = 0; t < stack.network().tensors().size(); ++t) {
        const Tensor& tensor = problem->network.tensors()[t];
        const std::size_t size = stack.network().tensors()[t].size;
        const cuda::Rule rule{tensor.decay, tensor.trained ? tensor.pace : 0, tensor.sparsity,
                              tensor.factored ? 1.F : 0};
        rules.insert(rules.end(), (size + kTensorAlignment - 1) / kTensorAlignment, rule);
        factored_ = factored_ || tensor.factored;
      }
    }
    rules_ = device_.upload<cuda::Rule, float>(rules);
  }

  // A row of constants for each of the next `count` steps. A member moves in as many as its plan has batches.
  at::Tensor schedule(const std::vector<const EpochPlan*>& plans, Index count) {
    std::vector<unit::AdamStep> constants;
    for (Index step = 0; step < count; ++step) {
      for (std::size_t m = 0; m < plans.size(); ++m) {
        const bool moves = step < static_cast<Index>(plans[m]->batches.size());
        constants.push_back(moves ? unit::adam_step(plans[m]->rate, ++steps_taken_[m]) : unit::AdamStep{});
      }
    }
    return device_.upload<unit::AdamStep, float>(constants).unflatten(0, {count, -1});
  }

  // Takes a row of schedule(), and clears the gradient.
  void step(const at::Tensor& constants, const at::Tensor& parameters, const at::Tensor& gradient) {
    if (!first_.defined()) {
      start(parameters);
    }
    device_.launch(cuda::Adam{
        static_cast<int>(parameters.size(0)), static_cast<int>(parameters.size(1)), address<unit::AdamStep>(constants),
        address<Index>(problems_), address<cuda::Rule>(rules_), address(parameters), address(gradient), address(first_),
        address(second_), address(factor_), address(strength_), address(strength_first_), address(strength_second_)});
  }

  void retain(const std::vector<int>& members) {
    const at::Tensor rows = device_.upload_indices(members);
    for (at::Tensor* state :
         {&problems_, &first_, &second_, &factor_, &strength_, &strength_first_, &strength_second_}) {
      *state = state->defined() ? state->index_select(0, rows) : *state;
    }
    steps_taken_ = picked(steps_taken_, members);
  }

 private:
  void start(const at::Tensor& parameters) {
    first_ = at::zeros_like(parameters);
    second_ = at::zeros_like(parameters);
    if (factored_) {
      factor_ = parameters.clone();
      strength_ = at::ones_like(parameters);
      strength_first_ = at::zeros_like(parameters);
      strength_second_ = at::zeros_like(parameters);
    }
  }

  Device device_;
  std::vector<int> steps_taken_;
  at::Tensor problems_;
  bool factored_ = false;
  at::Tensor rules_;
  at::Tensor first_;
  at::Tensor second_;
  at::Tensor factor_;
  at::Tensor strength_;
  at::Tensor strength_first_;
  at::Tensor strength_second_;
};

}  // namespace tfgatenet::libtorch
