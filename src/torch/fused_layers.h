#pragma once

// The layers that run as the kernels of src/cuda. Here they get their memory and arguments.

#include "torch/layer.h"

namespace tfgatenet::libtorch {

// Whether a block runs as kernels. The small kinds have none for explaining, and wide products are left to LibTorch.
inline bool has_kernels(const Stack& stack, int index, bool explaining) {
  constexpr int kWidestDense = 256;
  const Block& block = stack.graph().blocks[index];
  const bool small = stack.device.fused && !explaining && block.inputs.size() <= cuda::Small::kMostInputs;
  switch (block.kind) {
    case BlockKind::genes:
    case BlockKind::masked:
    case BlockKind::direct:
      return stack.device.fused;
    case BlockKind::dense:
      return small && std::max(block.width, stack.graph().reads(block)[0]) <= kWidestDense;
    case BlockKind::features:
    case BlockKind::normalise:
    case BlockKind::join:
    case BlockKind::blend:
    case BlockKind::attend:
      return small;
    default:
      return false;
  }
}

class FusedLayer : public Layer {
 public:
  using Layer::Layer;

 protected:
  at::Tensor new_values(const Pass& pass, Index units) const {
    return device().empty({pass.batches.members(), units, pass.batches.samples()});
  }

  at::Tensor new_gradient(const Pass& pass, int input) const {
    return wants_gradient(pass, input) ? new_values(pass, pass.records[input].output.size(1)) : at::Tensor();
  }

  template <class Arguments>
  Arguments common(const Pass& pass, const cuda::Runs& runs) const {
    const Record& record = pass.records[index_];
    Arguments part;
    part.frame = frame(pass);
    part.slots = slots_;
    part.spans = spans(pass);
    part.runs = runs;
    part.width = block_.width;
    part.output = values_of(record.output);
    part.at_output = values_of(record.at_output);
    part.reader = record.reader;
    part.outputs = head_outputs();
    part.first_logit = graph().first_logit(index_);
    part.head_parts = values_of(pass.head_parts);
    part.first_part = record.places.first_part;
    part.part_stride = record.places.part_stride;
    if (drops(pass)) {
      part.kept = address<std::uint32_t>(pass.kept) + record.places.first_kept;
      part.kept_stride = static_cast<int>(pass.kept.size(2));
      part.kept_scale = kept_scale();
    }
    return part;
  }

  // The first `units` units in runs. The work of a unit is `each`, and one more for each of its edges in `ends`.
  StackedRuns runs_of(int units, const std::vector<int>& ends, int each, int most) const {
    std::vector<int> work(units, each);
    for (const int unit : ends) {
      if (unit < units) {
        ++work[unit];
      }
    }
    std::vector<int> start{0};
    for (int unit = 0, sum = 0; unit < units; sum += work[unit++]) {
      if (sum > 0 && sum + work[unit] > most) {
        start.push_back(unit);
        sum = 0;
      }
    }
    start.resize(start.size() + (units > 0 ? 1 : 0), units);
    return {device().upload(start)};
  }

  // The one block that reads this `input`, if it is masked and the input has kernels to pull from it. Otherwise null.
  // The gradient at an input with gaps is stored, so that the pipeline can clear them.
  const Block* sole_reader(int input) const {
    const auto reads = [input](const Block& it) { return std::ranges::count(it.inputs, input) > 0; };
    const bool sole = std::ranges::count_if(graph().blocks, reads) == 1 && has_kernels(stack_, input, false) &&
                      !stack_.has_gaps(input);
    const Block* reader = sole ? &*std::ranges::find_if(graph().blocks, reads) : nullptr;
    return sole && reader->kind == BlockKind::masked ? reader : nullptr;
  }

  std::vector<int> pulled_edges() const {
    return sole_reader(index_) != nullptr ? sole_reader(index_)->edges.from : std::vector<int>{};
  }
};

class FusedGenes final : public FusedLayer {
 public:
  using FusedLayer::FusedLayer;

  int head_rows() const override { return forward_runs_.count() + cuda::Frame::kStrands; }
  int units_kept() const override { return stored_; }

  void forward(Pass& pass) const override {
    pass.records[index_].output = new_values(pass, stored_);
    pass.records[index_].cues = new_values(pass, cues_.count());
    const cuda::Genes genes = arguments(pass, forward_runs_);
    device().launch(cuda::CueForward{genes});
    device().launch(cuda::GeneForward{genes});
    device().launch(cuda::CellForward{genes});
  }

  std::vector<at::Tensor> backward(Pass& pass) const override {
    if (pass.purpose == Purpose::attribution) {
      device().launch(cuda::GeneAttribute{arguments(pass, forward_runs_)});
      device().launch(cuda::CueAttribute{arguments(pass, forward_runs_)});
      return {};
    }
    cuda::Genes genes = arguments(pass, backward_runs_);
    const at::Tensor parts = device().zeros({pass.batches.members(), cues_.count(), channels() + 2 + head_outputs()});
    genes.cue_parts = values_of(parts);
    device().launch(cuda::GeneBackward{genes});
    if (cues_.count() > 0) {
      device().launch(cuda::CueBackward{genes});
      device().launch(cuda::CueTotal{genes});
    }
    device().launch(cuda::CellBackward{genes});
    return {};
  }

 private:
  cuda::Genes arguments(const Pass& pass, const cuda::Runs& runs) const {
    auto genes = common<cuda::Genes>(pass, runs);
    genes.cues = cues_;
    genes.cue_values = values_of(pass.records[index_].cues);
    if (pass.twin != nullptr) {
      genes.twin_cues = values_of(pass.twin->records[index_].cues);
    }
    return genes;
  }

  static constexpr int kForwardWork = 64;
  static constexpr int kBackwardWork = 48;

  int stored_ = stack_.units_read(index_);
  StackedCues cues_ = stack_.cues(index_);
  StackedRuns forward_runs_ = runs_of(block_.width, block_.edges.to, 3, kForwardWork);
  StackedRuns backward_runs_ = runs_of(stored_, pulled_edges(), 4, kBackwardWork);
};

class FusedMasked final : public FusedLayer {
 public:
  using FusedLayer::FusedLayer;

  int head_rows() const override { return forward_runs_.count(); }

  void forward(Pass& pass) const override {
    Record& record = pass.records[index_];
    record.output = new_values(pass, block_.width);
    if (pass.purpose != Purpose::values) {
      record.weighted = new_values(pass, block_.width);
    }
    if (block_.gated) {
      (pass.purpose == Purpose::values ? record.gates : record.plain) = new_values(pass, block_.width);
    }
    device().launch(cuda::MaskedForward{arguments(pass, forward_runs_)});
  }

  std::vector<at::Tensor> backward(Pass& pass) const override {
    const cuda::Masked masked = arguments(pass, backward_runs_);
    const cuda::Reader reader{outgoing_, slots_.weight, masked.weighted, masked.plain};
    if (pass.purpose == Purpose::attribution) {
      device().launch(cuda::MaskedAttribute{masked});
    } else {
      device().launch(cuda::MaskedBackward{masked});
    }
    if (pass.purpose == Purpose::gradient && is_pulled_) {
      pass.records[source_].reader = reader;
      pass.records[source_].of_reader = {pass.records[index_].weighted, pass.records[index_].plain};
      return {};
    }
    const at::Tensor at_input = new_gradient(pass, source_);
    auto pull = common<cuda::MaskedPull>(pass, pull_runs_);
    pull.reader = reader;
    pull.input = masked.input;
    pull.twin_input = pass.twin != nullptr ? values_of(pass.twin->records[source_].output) : cuda::Values{};
    pull.at_input = values_of(at_input);
    device().launch(pull);
    return {at_input};
  }

 private:
  cuda::Masked arguments(const Pass& pass, const cuda::Runs& runs) const {
    const Record& record = pass.records[index_];
    auto masked = common<cuda::Masked>(pass, runs);
    masked.incoming = incoming_;
    masked.gated = block_.gated;
    masked.biased = block_.biased;
    masked.activation = block_.activation;
    masked.settings = graph().gate;
    masked.input = values_of(pass.records[source_].output);
    masked.weighted = values_of(record.weighted);
    masked.plain = values_of(record.plain);
    masked.gates = values_of(record.gates);
    if (pass.twin != nullptr) {
      masked.twin_weighted = values_of(pass.twin->records[index_].weighted);
      masked.twin_plain = values_of(pass.twin->records[index_].plain);
    }
    return masked;
  }

  static constexpr int kMostWork = 48;
  static constexpr int kUnitsPerWork = 24;

  // A narrow layer cannot fill the device, so its jobs are made short.
  int most_work() const { return std::min(kMostWork, block_.width / kUnitsPerWork); }

  int source_ = block_.inputs[0];
  const Block& below_ = graph().blocks[source_];
  bool is_pulled_ = sole_reader(source_) != nullptr;
  StackedLinks incoming_ = stack_.incoming(index_);
  StackedLinks outgoing_ = stack_.outgoing(index_, below_.width);
  StackedRuns forward_runs_ = runs_of(block_.width, block_.edges.to, 8, most_work());
  StackedRuns backward_runs_ = runs_of(block_.width, pulled_edges(), 8, most_work());
  StackedRuns pull_runs_ = runs_of(below_.kind == BlockKind::genes ? stack_.units_read(source_) : below_.width,
                                   block_.edges.from, 4, most_work());
};

class FusedDirect final : public FusedLayer {
 public:
  using FusedLayer::FusedLayer;

  int head_rows() const override { return std::min(block_.width, cuda::Frame::kStrands); }
  int units_kept() const override { return 0; }

  void forward(Pass& pass) const override { device().launch(cuda::DirectForward{arguments(pass)}); }

  std::vector<at::Tensor> backward(Pass& pass) const override {
    if (pass.purpose == Purpose::attribution) {
      device().launch(cuda::DirectAttribute{arguments(pass)});
    } else {
      device().launch(cuda::DirectBackward{arguments(pass)});
    }
    return {};
  }

 private:
  cuda::Direct arguments(const Pass& pass) const {
    auto direct = common<cuda::Direct>(pass, {});
    direct.spans = owner_spans(pass);
    direct.first_feature = block_.first_feature;
    direct.credited = credited_;
    return direct;
  }

  StackedLinks credited_ = stack_.incoming(index_);
};

class FusedSmall final : public FusedLayer {
 public:
  using FusedLayer::FusedLayer;

  int head_rows() const override { return block_.width; }

  void forward(Pass& pass) const override {
    pass.records[index_].output = new_values(pass, block_.width);
    pass.records[index_].values = new_values(pass, block_.width);
    device().launch(cuda::SmallForward{arguments(pass)});
  }

  std::vector<at::Tensor> backward(Pass& pass) const override {
    cuda::Small small = arguments(pass);
    std::vector<at::Tensor> at_inputs;
    for (std::size_t slot = 0; slot < block_.inputs.size(); ++slot) {
      small.at_inputs[slot] = values_of(at_inputs.emplace_back(new_gradient(pass, block_.inputs[slot])));
    }
    device().launch(cuda::SmallBackward{small});
    device().launch(cuda::SmallPull{small});
    return at_inputs;
  }

 private:
  cuda::Small arguments(const Pass& pass) const {
    auto small = common<cuda::Small>(pass, single_units_);
    small.kind = block_.kind;
    small.activation = block_.activation;
    small.biased = block_.biased;
    small.training = pass.batches.training;
    small.values = values_of(pass.records[index_].values);
    for (std::size_t slot = 0; slot < block_.inputs.size(); ++slot) {
      small.inputs[slot] = values_of(pass.records[block_.inputs[slot]].output);
    }
    return small;
  }

  StackedRuns single_units_ = runs_of(block_.width, {}, 1, 1);
};

inline std::unique_ptr<Layer> make_fused_layer(const Stack& stack, int index) {
  switch (stack.graph().blocks[index].kind) {
    case BlockKind::genes:
      return std::make_unique<FusedGenes>(stack, index);
    case BlockKind::masked:
      return std::make_unique<FusedMasked>(stack, index);
    case BlockKind::direct:
      return std::make_unique<FusedDirect>(stack, index);
    default:
      return std::make_unique<FusedSmall>(stack, index);
  }
}

}  // namespace tfgatenet::libtorch
