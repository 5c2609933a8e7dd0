#include "core/network.h"

#include <cmath>
#include <utility>

#include "core/random.h"

namespace tfgatenet {
namespace {

constexpr float kInitialTfScale = 0.1F;

}  // namespace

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
  Slots slots;
  const auto add_linear = [&](std::size_t weights) {
    slots.weight = add("weight", weights, block.weight_start, block.weight_bound);
    tensors_.back().factored = block.factored;
    if (block.biased || block.kind == BlockKind::genes) {
      slots.bias = add("bias", width, 0, block.bias_bound);
    }
  };

  if (block.shares >= 0) {
    slots = slots_[block.shares];
  } else if (block.kind == BlockKind::genes) {
    add_linear(width * graph_.channels);
    if (block.edges.size() > 0) {
      slots.cue_weight = add("cue_weight", graph_.channels, 0, block.cue_bound);
      slots.cue_bias = add("cue_bias", 1, 0, 0);
      slots.tf_scale = add("tf_scale", 1, kInitialTfScale, 0);
    }
  } else if (block.kind == BlockKind::masked) {
    add_linear(block.edges.size());
  } else if (block.kind == BlockKind::dense) {
    add_linear(width * graph_.blocks[block.inputs[0]].width);
  } else if (block.kind == BlockKind::normalise) {
    slots.weight = add("weight", width, 1, 0);
    slots.bias = add("bias", width, 0, 0);
    slots.mean = add("mean", width, 0, 0);
    tensors_.back().trained = false;
    slots.variance = add("variance", width, 1, 0);
    tensors_.back().trained = false;
  }
  if (block.gated) {
    slots.gate_scale = add("gate_scale", width, 1, 0);
    slots.gate_shift = add("gate_shift", width, 0, 0);
  }
  if (block.has_head()) {
    // Summed heads start silent, so that a layer adds only what it has learned.
    const bool adds = graph_.summed || graph_.shifts_all_logits(block);
    const float bound = adds ? 0 : 1 / std::sqrt(static_cast<float>(width));
    const std::size_t reads = block.kind == BlockKind::direct ? width * graph_.channels : width;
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
