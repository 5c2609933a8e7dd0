#pragma once

// Every kind of block in LibTorch's operations.

#include <cmath>

#include "torch/autograd_layer.h"

namespace tfgatenet::libtorch {

class BlockMaths final : public AutogradLayer {
 public:
  BlockMaths(const Stack& stack, int index)
      : AutogradLayer(stack, index),
        from_(stack.stack_edges(index, [](const Edges& edges) { return edges.from; }).to(at::kLong)),
        to_(stack.stack_edges(index, [](const Edges& edges) { return edges.to; }).to(at::kLong)) {}

 private:
  at::Tensor compute(Tracer& trace, const std::vector<at::Tensor>& inputs) const override {
    switch (block_.kind) {
      case BlockKind::genes:
        return genes(trace);
      case BlockKind::features:
        return read_features(trace.pass);
      case BlockKind::direct:
        return direct(trace);
      case BlockKind::masked:
        return masked(trace, inputs[0]);
      case BlockKind::dense:
        return dense(trace, inputs[0]);
      case BlockKind::normalise:
        return normalise(trace, inputs[0]);
      case BlockKind::join:
        return at::cat(inputs, 1);
      case BlockKind::blend:
        return trace.product(repeat_units(inputs[2], block_.width), inputs[0] - inputs[1]) + inputs[1];
      case BlockKind::attend:
        return attend(trace, inputs[0], inputs[1] - inputs[2]);
    }
    throw std::invalid_argument("Unknown kind of block.");
  }

  static at::Tensor of_members(const Tracer& trace, const at::Tensor& by_problem) {
    return by_problem.index_select(0, trace.pass.batches.problems);
  }

  // Each unit becomes an equal run of the `width`.
  static at::Tensor repeat_units(const at::Tensor& x, Index width) {
    return x.unsqueeze(2).expand({-1, -1, width / x.size(1), -1}).flatten(1, 2);
  }

  at::Tensor sum_runs(const at::Tensor& x) const { return x.unflatten(1, {block_.width, -1}).sum(2); }

  // Each edge's source, credited to the edge.
  at::Tensor along_edges(Tracer& trace, const at::Tensor& x) const {
    return trace.credited(take(x, of_members(trace, from_)), spans(trace.pass).edges);
  }

  at::Tensor into_targets(const Tracer& trace, const at::Tensor& along) const {
    return gather_into(along, of_members(trace, to_), block_.width);
  }

  at::Tensor with_bias(Tracer& trace, const at::Tensor& x) const {
    return block_.biased ? x + trace.parameters(slots_.bias, block_.width) : x;
  }

  at::Tensor genes(Tracer& trace) const {
    const BlockSpans places = spans(trace.pass);
    const at::Tensor x = trace.credited(read_features(trace.pass), places.channels);
    const at::Tensor mix = sum_runs(x * trace.parameters(slots_.weight, x.size(1)));
    at::Tensor own = trace.activate(Activation::tanh, mix + trace.parameters(slots_.bias, block_.width));
    if (block_.edges.size() == 0) {
      return own;
    }
    const at::Tensor cue_weight = trace.parameters(slots_.cue_weight, channels()).repeat({1, block_.width, 1});
    const at::Tensor cue_mix = sum_runs(x * cue_weight) + trace.parameters(slots_.cue_bias, 1);
    const at::Tensor cues = trace.credited(trace.activate(Activation::tanh, cue_mix), places.cues);
    return own + into_targets(trace, along_edges(trace, cues)) * trace.parameters(slots_.tf_scale, 1);
  }

  at::Tensor direct(Tracer& trace) const {
    at::Tensor x = read_features(trace.pass);
    if (trace.pass.layout == nullptr) {
      return x;
    }
    const BlockSpans owner = owner_spans(trace.pass);
    const at::Tensor units =
        block_.edges.size() > 0 ? of_members(trace, to_) : device().count_to(block_.width).expand({x.size(0), -1});
    return trace.credited(trace.credited(x, owner.channels), owner.units, units.repeat_interleave(channels(), 1));
  }

  at::Tensor masked(Tracer& trace, const at::Tensor& x) const {
    const at::Tensor along = along_edges(trace, x);
    at::Tensor y = with_bias(trace, into_targets(trace, along * trace.parameters(slots_.weight, block_.edges.size())));
    if (!block_.gated) {
      return y;
    }
    const at::Tensor degree = into_targets(trace, along.new_ones({along.size(0), along.size(1), 1})).clamp_min(1);
    const at::Tensor scaled = into_targets(trace, along) / degree * trace.parameters(slots_.gate_scale, block_.width);
    const at::Tensor logit = (scaled + trace.parameters(slots_.gate_shift, block_.width)) / graph().gate.temperature;
    const at::Tensor gates = trace.record.gates = trace.activate(Activation::sigmoid, logit);
    if (trace.pass.purpose == Purpose::gradient) {
      const at::Tensor entropy = at::softplus(logit) - gates * logit;
      const at::Tensor each = gates * graph().gate.mean_penalty + entropy * graph().gate.entropy_penalty;
      trace.record.penalty = (each * trace.pass.batches.shares()).sum() / block_.width;
    }
    return trace.product(gates, y);
  }

  at::Tensor dense(Tracer& trace, const at::Tensor& x) const {
    const at::Tensor weight = trace.parameters(slots_.weight, x.size(1) * block_.width);
    return with_bias(trace, weight.view({-1, x.size(1), block_.width}).transpose(1, 2).matmul(x));
  }

  at::Tensor normalise(Tracer& trace, const at::Tensor& x) const {
    const Batches& batches = trace.pass.batches;
    const auto running = [&](std::size_t offset) {
      return trace.pass.parameters.narrow(1, static_cast<Index>(offset), block_.width).unsqueeze(2);
    };
    at::Tensor mean = running(slots_.mean);
    at::Tensor variance = running(slots_.variance);
    if (batches.training) {
      const at::Tensor shares = batches.shares();
      const at::Tensor size = batches.sizes.view({-1, 1, 1}).to(at::kFloat);
      const at::Tensor momentum = size.clamp_max(1) * unit::kNormaliseMomentum;
      mean = (x * shares).sum(2, true);
      variance = ((x - mean).square() * shares).sum(2, true);
      running(slots_.mean).lerp_(mean.detach(), momentum);
      running(slots_.variance).lerp_(variance.detach() * size / (size - 1).clamp_min(1), momentum);
    }
    const at::Tensor slope =
        (variance + unit::kNormaliseEpsilon).rsqrt() * trace.parameters(slots_.weight, block_.width);
    return (x - mean) * slope + trace.parameters(slots_.bias, block_.width);
  }

  // Over two keys, a softmax is the sigmoid of the difference of their scores: the block's activation.
  at::Tensor attend(Tracer& trace, const at::Tensor& query, const at::Tensor& key_gap) const {
    return sum_runs(trace.product(query, key_gap)) / std::sqrt(static_cast<double>(query.size(1)) / block_.width);
  }

  at::Tensor from_;
  at::Tensor to_;
};

}  // namespace tfgatenet::libtorch
