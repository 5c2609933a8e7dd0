#pragma once

#include <array>
#include <vector>

#include "core/attribution.h"
#include "torch/device.h"

namespace tfgatenet::libtorch {

// A batch for each member, side by side. A member's row is filled up with copies of a sample that count for nothing.
struct Batches {
  at::Tensor rows;      // Members by samples, in whole tiles, as numbered in the Stack.
  at::Tensor sizes;     // By member; 0 for one that sits this step out.
  at::Tensor keys;      // By member. They decide the dropout.
  at::Tensor problems;  // By member.
  bool training = false;

  Index members() const { return rows.size(0); }
  Index samples() const { return rows.size(1); }

  // Members by 1 by samples: what each sample counts in its batch's mean.
  at::Tensor shares() const {
    const at::Tensor size = sizes.view({-1, 1, 1});
    return (at::arange(samples(), rows.options()) < size).to(at::kFloat) / size.clamp_min(1);
  }
};

// A tensor that autograd is asked about, and where among a member's sums the answer goes.
struct Probe {
  at::Tensor tensor;
  Index offset = 0;
  at::Tensor change;  // For an attribution: the explained sample's value less the reference's.
  at::Tensor places;  // Members by units, from the offset. Without it, the units are in order.
};

// Where a block stands in the tensors that all blocks of a pass share.
struct Places {
  int first_part = 0;   // In `head_parts`, for its first output,
  int part_stride = 1;  // and from there to the next.
  int first_kept = 0;
};

// What a block keeps from the forward pass. Values are members by units by samples.
struct Record {
  Places places;
  at::Tensor output;     // After dropout.
  at::Tensor at_output;  // Set by the block's readers.
  at::Tensor gates;

  // Of fused layers.
  at::Tensor cues;
  at::Tensor weighted;
  at::Tensor plain;
  at::Tensor values;
  cuda::Reader reader;                  // In place of `at_output`.
  std::array<at::Tensor, 2> of_reader;  // The memory that it points to.

  // Of autograd layers.
  at::Tensor head;  // Its share of the logits.
  std::vector<at::Tensor> inputs;
  std::vector<Probe> probes;
  std::vector<at::Tensor> tape;  // The values that an attribution pass needs of its twin, in the order of use.
  at::Tensor penalty;
};

enum class Purpose {
  values,
  gradient,
  twin,         // Runs the explained samples, as one member.
  attribution,  // Member m runs references against the twin's sample m. Multipliers take the place of gradients.
};

// One trip of all members through the network.
struct Pass {
  Pass(Purpose purpose, Batches batches, at::Tensor parameters)
      : purpose(purpose), batches(std::move(batches)), parameters(std::move(parameters)) {}

  Purpose purpose;
  Batches batches;
  at::Tensor parameters;  // A row for each member, or one for all.
  const AttributionLayout* layout = nullptr;
  const Pass* twin = nullptr;

  std::vector<Record> records;
  at::Tensor kept;  // Members by tiles by units, with a bit for each sample that keeps the unit; if any is dropped.
  at::Tensor head_parts;  // Members by rows by samples. Each logit is the sum of a run of the rows.
  at::Tensor logits;      // Members by heads by samples.
  at::Tensor at_logits;
  at::Tensor sums;  // The backward pass adds each member's gradient, or attributions, to its row.

  // A value of the twin pass, as members by units by 1.
  at::Tensor of_explained(const at::Tensor& twins) const {
    return twins.detach().narrow(2, 0, batches.members()).permute({2, 1, 0});
  }

  void add_to_sums(Index offset, const at::Tensor& values) const {
    sums.narrow(1, offset, values.size(1)).add_(values);
  }
};

}  // namespace tfgatenet::libtorch
