#pragma once

#include <memory>

#include "torch/block_maths.h"
#include "torch/fused_layers.h"

namespace tfgatenet::libtorch {

// A layer for each block. They are chained here and not by autograd, so that fused layers and others mix freely.
class Pipeline {
 public:
  explicit Pipeline(const Stack& stack) : stack_(stack) {
    for (const Block& block : stack.graph().blocks) {
      layers_.push_back(make_layer(block.kind, static_cast<int>(layers_.size())));
    }
  }

  void forward(Pass& pass) const {
    const Graph& graph = stack_.graph();
    pass.records.resize(layers_.size());
    std::vector<at::Tensor> heads;
    std::vector<at::Tensor> shifts;
    for (std::size_t index = 0; index < layers_.size(); ++index) {
      layers_[index]->forward(pass);
      if (graph.blocks[index].has_head()) {
        (graph.shifts_all_logits(graph.blocks[index]) ? shifts : heads).push_back(pass.records[index].head.detach());
      }
    }
    pass.logits = graph.summed ? at::stack(heads).sum(0) : at::cat(heads, 1);
    for (const at::Tensor& shift : shifts) {
      pass.logits += shift;
    }
  }

  // It uses up the pass's records.
  void backward(Pass& pass, const at::Tensor& at_logits, const at::Tensor& sums) const {
    pass.sums = sums;
    for (int index = static_cast<int>(layers_.size()) - 1; index >= 0; --index) {
      const bool shifts = stack_.graph().shifts_all_logits(stack_.graph().blocks[index]);
      pass.at_logits = (shifts ? at_logits.sum(1, true) : at_logits).contiguous();
      const std::vector<at::Tensor> at_inputs = layers_[index]->backward(pass);
      for (std::size_t slot = 0; slot < at_inputs.size(); ++slot) {
        if (at_inputs[slot].defined()) {
          hand_back(pass, index, stack_.graph().blocks[index].inputs[slot], at_inputs[slot]);
        }
      }
      pass.records[index] = {};
    }
  }

 private:
  static void hand_back(Pass& pass, int reader, int input, const at::Tensor& gradient) {
    Record& record = pass.records[input];
    record.at_output = (record.at_output.defined() ? record.at_output + gradient : gradient).contiguous();
    const Span entering = pass.twin != nullptr ? pass.layout->spans(reader).entering : Span{};
    if (entering.size > 0) {
      const at::Tensor change = pass.of_explained(pass.twin->records[input].output) - record.output.detach();
      pass.add_to_sums(static_cast<Index>(entering.offset), (gradient * change).sum(2));
    }
  }

  std::unique_ptr<Layer> make_layer(BlockKind kind, int index) const {
    const bool one_output = stack_.graph().outputs == 1 || !stack_.graph().blocks[index].has_head();
    if (stack_.device.fused && kind == BlockKind::genes && one_output) {
      return std::make_unique<FusedGenes>(stack_, index);
    }
    if (stack_.device.fused && kind == BlockKind::masked) {
      return std::make_unique<FusedMasked>(stack_, index);
    }
    if (stack_.device.fused && kind == BlockKind::direct) {
      return std::make_unique<FusedDirect>(stack_, index);
    }
    return std::make_unique<BlockMaths>(stack_, index);
  }

  const Stack& stack_;
  std::vector<std::unique_ptr<Layer>> layers_;
};

}  // namespace tfgatenet::libtorch
