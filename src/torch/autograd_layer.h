#pragma once

#include <torch/csrc/autograd/autograd.h>

#include "torch/layer.h"
#include "torch/tracer.h"

namespace tfgatenet::libtorch {

// A layer that states only its forward maths, and owns what all such layers share: activation, head and dropout.
class AutogradLayer : public Layer {
 public:
  using Layer::Layer;

  void forward(Pass& pass) const final {
    Tracer trace(pass, index_);
    for (const int input : block_.inputs) {
      trace.record.inputs.push_back(pass.records[input].output.detach().requires_grad_(wants_gradient(pass, input)));
    }
    at::Tensor values = compute(trace, trace.record.inputs);
    if (block_.kind != BlockKind::direct) {
      values = block_.kind == BlockKind::genes ? values : trace.activate(block_.activation, values);
      values = trace.credited(values, spans(pass).units);
      trace.record.output = dropped(pass, values).contiguous();
    }
    if (block_.has_head()) {
      const Index units = values.size(1);
      const at::Tensor weight = trace.parameters(slots_.head_weight, head_outputs() * units);
      trace.record.head =
          weight.view({-1, head_outputs(), units}).matmul(values) + trace.parameters(slots_.head_bias, head_outputs());
      const Places& places = trace.record.places;
      pass.head_parts.slice(1, places.first_part, std::nullopt, places.part_stride)
          .narrow(1, 0, head_outputs())
          .copy_(trace.record.head.detach());
    }
  }

  std::vector<at::Tensor> backward(Pass& pass) const final {
    const Record& record = pass.records[index_];
    std::vector<at::Tensor> asked = record.inputs;
    for (const Probe& probe : record.probes) {
      asked.push_back(probe.tensor);
    }
    std::vector<at::Tensor> answers = differentiate(pass, asked);
    for (std::size_t p = 0; p < record.probes.size(); ++p) {
      if (const at::Tensor& answer = answers[record.inputs.size() + p]; answer.defined()) {
        add_answer(pass, record.probes[p], answer);
      }
    }
    answers.resize(record.inputs.size());
    return answers;
  }

 protected:
  // The block's units, before the activation.
  virtual at::Tensor compute(Tracer& trace, const std::vector<at::Tensor>& inputs) const = 0;

  // The block's features with their channels, as units.
  at::Tensor read_features(const Pass& pass) const {
    at::Tensor x = device().empty({pass.batches.members(), block_.width * channels(), pass.batches.samples()});
    device().launch(cuda::ReadFeatures{frame(pass), block_.first_feature, block_.width, values_of(x)});
    return x;
  }

  // Where each member's `units` stand when those of all members are in one list, `width` apiece.
  static at::Tensor flat_places(const at::Tensor& units, Index width) {
    return (units + at::arange(units.size(0), units.options()).unsqueeze(1) * width).flatten();
  }

  // Each member's values of its `units`.
  static at::Tensor take(const at::Tensor& values, const at::Tensor& units) {
    const at::Tensor taken = values.flatten(0, 1).index({flat_places(units, values.size(1))});
    return taken.view({units.size(0), units.size(1), values.size(2)});
  }

  // Adds each member's values to its `units` among `width`. Unlike index_add(), this has a fixed order on a GPU.
  static at::Tensor gather_into(const at::Tensor& values, const at::Tensor& units, Index width) {
    const at::Tensor sums = values.new_zeros({values.size(0) * width, values.size(2)});
    return sums.index_put({flat_places(units, width)}, values.flatten(0, 1), /*accumulate=*/true)
        .view({values.size(0), width, values.size(2)});
  }

 private:
  at::Tensor dropped(const Pass& pass, const at::Tensor& values) const {
    if (!drops(pass)) {
      return values;
    }
    const at::Tensor kept = pass.kept.narrow(2, pass.records[index_].places.first_kept, block_.width);
    const at::Tensor bits =
        kept.transpose(1, 2).unsqueeze(3).bitwise_right_shift(at::arange(kTileSamples, kept.options()));
    return values * (bits.bitwise_and(1).flatten(2).to(at::kFloat) * kept_scale());
  }

  // The gradient at each tensor that is asked about. Undefined for those that have none.
  std::vector<at::Tensor> differentiate(const Pass& pass, const std::vector<at::Tensor>& asked) const {
    const Record& record = pass.records[index_];
    std::vector<at::Tensor> results;
    std::vector<at::Tensor> at_results;
    const auto follow = [&](const at::Tensor& result, const at::Tensor& gradient) {
      if (result.defined() && result.requires_grad() && gradient.defined()) {
        results.push_back(result);
        at_results.push_back(gradient);
      }
    };
    follow(record.output, record.at_output);
    follow(record.head, pass.at_logits.narrow(1, block_.has_head() ? graph().first_logit(index_) : 0, head_outputs()));
    follow(record.penalty, record.penalty.defined() ? at::ones_like(record.penalty) : at::Tensor());

    std::vector<at::Tensor> tracked;
    std::copy_if(asked.begin(), asked.end(), std::back_inserter(tracked), std::mem_fn(&at::Tensor::requires_grad));
    std::vector<at::Tensor> answers(asked.size());
    if (!results.empty() && !tracked.empty()) {
      const std::vector<at::Tensor> found =
          torch::autograd::grad(results, tracked, at_results, false, false, /*allow_unused=*/true);
      for (std::size_t i = 0, next = 0; i < asked.size(); ++i) {
        answers[i] = asked[i].requires_grad() ? found[next++] : at::Tensor();
      }
    }
    return answers;
  }

  void add_answer(const Pass& pass, const Probe& probe, const at::Tensor& answer) const {
    if (!probe.change.defined()) {
      return pass.add_to_sums(probe.offset, answer);
    }
    const at::Tensor credit = (answer * probe.change).sum(2, true);
    const bool regrouped = probe.places.defined();
    pass.add_to_sums(probe.offset, (regrouped ? gather_into(credit, probe.places, block_.width) : credit).squeeze(2));
  }
};

}  // namespace tfgatenet::libtorch
