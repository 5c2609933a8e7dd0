#pragma once

#include <algorithm>

#include "core/group.h"
#include "torch/device.h"

namespace tfgatenet::libtorch {

// Adam for every member, each with its own penalties, rate and count of steps.
class Optimiser {
 public:
  Optimiser(const Device& device, const std::vector<const Problem*>& problems)
      : device_(device), steps_taken_(problems.size()) {
    std::vector<cuda::Rule> rules;
    for (const Problem* problem : problems) {
      for (const Tensor& tensor : problem->network.tensors()) {
        const cuda::Rule rule{tensor.decay, tensor.trained ? tensor.pace : 0, tensor.sparsity,
                              tensor.factored ? 1.F : 0};
        rules.insert(rules.end(), (tensor.size + kTensorAlignment - 1) / kTensorAlignment, rule);
        factored_ = factored_ || tensor.factored;
      }
    }
    rules_ = device.upload<cuda::Rule, float>(rules).view({static_cast<Index>(problems.size()), -1});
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
    device_.launch(cuda::Adam{static_cast<int>(parameters.size(0)), static_cast<int>(parameters.size(1) / kTileSamples),
                              address<unit::AdamStep>(constants), address<cuda::Rule>(rules_), address(parameters),
                              address(gradient), address(first_), address(second_), address(factor_),
                              address(strength_), address(strength_first_), address(strength_second_)});
  }

  void retain(const std::vector<int>& members) {
    const at::Tensor rows = device_.upload_indices(members);
    for (at::Tensor* state : {&rules_, &first_, &second_, &factor_, &strength_, &strength_first_, &strength_second_}) {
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
