#include "core/network.h"

#include <cmath>
#include <utility>

#include "core/random.h"

namespace tfgatenet {

Network::Network(Graph graph) : graph_(std::move(graph)) {
  validate(graph_);
  for (const Block& block : graph_.blocks) {
    slots_.push_back(lay_out(block));
  }
}

Slots Network::lay_out(const Block& block) {
  const std::size_t width = block.width;
  const auto add = [&](const char* role, std::size_t size, float start, float bound) {
    tensors_.push_back({block.name + "." + role, size_, size, start, bound, block.decay});
    size_ += (size + kTensorAlignment - 1) / kTensorAlignment * kTensorAlignment;
    return tensors_.back().offset;
  };
  Slots slots = block.shares >= 0 ? slots_[block.shares] : Slots{};
  if (block.shares < 0) {
    for (const TensorRule& rule : rules_of(block.kind).tensors(block, graph_.reads(block))) {
      slots.*rule.slot = add(rule.role, rule.size, rule.start, rule.bound);
      tensors_.back().factored = rule.factored;
      tensors_.back().trained = rule.trained;
    }
  }
  if (block.has_head()) {
    // Summed heads start silent, so that a layer adds only what it has learned.
    const bool adds = graph_.summed || graph_.shifts_all_logits(block);
    const float bound = adds ? 0 : 1 / std::sqrt(static_cast<float>(width));
    const std::size_t reads = block.kind == BlockKind::direct ? width * graph_.channels_of(block) : width;
    const auto add_to_head = [&](const char* role, std::size_t size, float within, float decay, float sparsity) {
      const std::size_t offset = add(role, size * graph_.outputs, 0, within);
      Tensor& tensor = tensors_.back();
      tensor.decay = decay;
      tensor.sparsity = sparsity;
      tensor.pace = block.head_pace;
      tensor.of_head = true;
      return offset;
    };
    slots.head_weight = add_to_head("head_weight", reads, bound, block.head_decay, block.head_sparsity);
    slots.head_bias = add_to_head("head_bias", 1, 0, adds ? 0 : block.head_decay, 0);
  }
  return slots;
}

std::vector<float> Network::initial_parameters(std::uint64_t seed) const {
  Random random(seed, Stream::initial_weights);
  std::vector<float> parameters(size_);
  for (const Tensor& tensor : tensors_) {
    for (std::size_t i = 0; i < tensor.size; ++i) {
      parameters[tensor.offset + i] = tensor.start + (tensor.bound > 0 ? tensor.bound * random.symmetric() : 0);
    }
  }
  return parameters;
}

}  // namespace tfgatenet
