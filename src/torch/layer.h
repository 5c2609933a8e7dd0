#pragma once

#include "torch/pass.h"
#include "torch/stack.h"

namespace tfgatenet::libtorch {

// One block of the graph at work. All that changes is kept in the pass.
class Layer {
 public:
  Layer(const Stack& stack, int index)
      : stack_(stack), block_(graph().blocks[index]), slots_(stack.network().slots(index)), index_(index) {}
  virtual ~Layer() = default;

  // How many shares of each logit its head writes, and how many of its units dropout applies to.
  virtual int head_rows() const { return 1; }
  virtual int units_kept() const { return block_.width; }

  // Sets the `output` of its record, and its rows of the pass's `head_parts`.
  virtual void forward(Pass& pass) const = 0;

  // Adds to the pass's sums, and returns the gradient at each input that wants one.
  virtual std::vector<at::Tensor> backward(Pass& pass) const = 0;

 protected:
  const Graph& graph() const { return stack_.graph(); }
  const Device& device() const { return stack_.device; }
  int channels() const { return graph().channels_of(block_); }
  int head_outputs() const { return block_.has_head() ? graph().outputs : 0; }
  bool drops(const Pass& pass) const { return pass.kept.defined() && block_.dropout > 0; }
  float kept_scale() const { return 1 / (1 - block_.dropout); }
  BlockSpans spans(const Pass& pass) const {
    return pass.layout != nullptr ? pass.layout->spans(index_) : BlockSpans{};
  }

  BlockSpans owner_spans(const Pass& pass) const {
    return pass.layout != nullptr ? pass.layout->spans(graph().credited(index_)) : BlockSpans{};
  }

  bool wants_gradient(const Pass& pass, int input) const {
    const bool is_data = graph().blocks[input].kind == BlockKind::features;
    return pass.purpose == Purpose::attribution || (pass.purpose == Purpose::gradient && !is_data);
  }

  cuda::Frame frame(const Pass& pass) const {
    cuda::Frame frame;
    frame.members = static_cast<int>(pass.batches.members());
    frame.samples = static_cast<int>(pass.batches.samples());
    frame.rows = address<int>(pass.batches.rows);
    frame.sizes = address<Index>(pass.batches.sizes);
    frame.problems = address<Index>(pass.batches.problems);
    frame.parameters = address(pass.parameters);
    frame.parameter_stride = pass.parameters.size(0) > 1 ? pass.parameters.size(1) : 0;
    frame.at_logits = values_of(pass.at_logits);
    frame.sums = address(pass.sums);
    frame.sum_stride = pass.sums.defined() ? pass.sums.size(1) : 0;
    frame.twin_rows = pass.twin != nullptr ? address<int>(pass.twin->batches.rows) : nullptr;
    frame.cells = stack_.cells(block_.source);
    return frame;
  }

  const Stack& stack_;
  const Block& block_;
  const Slots& slots_;
  int index_;
};

}  // namespace tfgatenet::libtorch
