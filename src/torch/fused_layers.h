#pragma once

// The layers that run as the kernels of src/cuda. Here they get their memory and arguments.

#include "torch/layer.h"

namespace tfgatenet::libtorch {

class FusedLayer : public Layer {
 public:
  using Layer::Layer;

 protected:
  at::Tensor new_values(const Pass& pass, Index units) const {
    return device().empty({pass.batches.members(), units, pass.batches.samples()});
  }

  void begin_forward(Pass& pass, int units) const {
    pass.records[index_].output = new_values(pass, units);
    pass.records[index_].kept = draw_dropout(pass.batches, units);
  }

  template <class Arguments>
  Arguments common(const Pass& pass) const {
    const Record& record = pass.records[index_];
    Arguments part;
    part.frame = frame(pass);
    part.slots = slots_;
    part.spans = spans(pass);
    part.width = block_.width;
    part.outputs = head_outputs();
    part.first_logit = graph().first_logit(index_);
    part.output = values_of(record.output);
    part.at_output = values_of(record.at_output);
    part.kept = address<std::uint32_t>(record.kept);
    part.kept_scale = kept_scale();
    return part;
  }

  // Launches a forward kernel, and adds up what its runs give to the head.
  template <class Forward>
  void launch_with_head(Pass& pass, Forward kernel) const {
    const int runs = cuda::runs_in(block_.width, Forward::kRun);
    const at::Tensor parts = new_values(pass, runs * head_outputs());
    kernel.head_parts = values_of(parts);
    device().launch(kernel);
    if (block_.has_head()) {
      pass.records[index_].head = parts.unflatten(1, {runs, head_outputs()}).sum(1);
    }
  }
};

class FusedGenes final : public FusedLayer {
 public:
  using FusedLayer::FusedLayer;

  void forward(Pass& pass) const override {
    begin_forward(pass, stored_);
    if (has_tfs()) {
      pass.records[index_].cues = new_values(pass, block_.width);
      device().launch(cuda::CueForward{arguments(pass)});
    }
    launch_with_head(pass, cuda::GeneForward{arguments(pass)});
  }

  std::vector<at::Tensor> backward(Pass& pass) const override {
    const cuda::Genes genes = arguments(pass);
    if (pass.purpose == Purpose::attribution) {
      device().launch(cuda::GeneAttribute{genes});
      device().launch(cuda::CueAttribute{genes});
      return {};
    }
    device().launch(cuda::GeneBackward{genes});
    if (has_tfs()) {
      cues_backward(genes);
    }
    return {};
  }

 private:
  bool has_tfs() const { return block_.edges.size() > 0; }

  cuda::Genes arguments(const Pass& pass) const {
    auto genes = common<cuda::Genes>(pass);
    genes.regulators = regulators_;
    genes.targets = targets_;
    genes.cues = values_of(pass.records[index_].cues);
    if (pass.twin != nullptr) {
      genes.twin_cues = values_of(pass.twin->records[index_].cues);
    }
    return genes;
  }

  // All TFs share these parameters, so each run sums apart first.
  void cues_backward(cuda::Genes genes) const {
    const auto shared = static_cast<Index>(slots_.tf_scale - slots_.cue_weight + 1);
    const cuda::Frame& frame = genes.frame;
    const at::Tensor parts = device().zeros({frame.members, cuda::runs_in(block_.width, cuda::Genes::kRun), shared});
    genes.cue_parts = values_of(parts);
    device().launch(cuda::CueBackward{genes});
    device().launch(cuda::SumRuns{genes.cue_parts, frame.members, frame.sums + slots_.cue_weight, frame.sum_stride});
  }

  int stored_ = stack_.units_read(index_);
  StackedLinks regulators_ = stack_.incoming(index_);
  StackedLinks targets_ = stack_.outgoing(index_, block_.width);
};

class FusedMasked final : public FusedLayer {
 public:
  using FusedLayer::FusedLayer;

  void forward(Pass& pass) const override {
    Record& record = pass.records[index_];
    begin_forward(pass, block_.width);
    record.weighted = new_values(pass, block_.width);
    record.plain = block_.gated ? new_values(pass, block_.width) : at::Tensor();
    record.gates = block_.gated && pass.purpose == Purpose::values ? new_values(pass, block_.width) : at::Tensor();
    launch_with_head(pass, cuda::MaskedForward{arguments(pass)});
  }

  std::vector<at::Tensor> backward(Pass& pass) const override {
    cuda::Masked masked = arguments(pass);
    const at::Tensor at_input = wants_gradient(pass, source_) ? new_values(pass, masked.input.units) : at::Tensor();
    masked.at_input = values_of(at_input);
    if (pass.purpose == Purpose::attribution) {
      device().launch(cuda::MaskedAttribute{masked});
    } else {
      device().launch(cuda::MaskedBackward{masked});
    }
    device().launch(cuda::MaskedPull{masked});
    return {at_input};
  }

 private:
  cuda::Masked arguments(const Pass& pass) const {
    const Record& record = pass.records[index_];
    auto masked = common<cuda::Masked>(pass);
    masked.incoming = incoming_;
    masked.outgoing = outgoing_;
    masked.gated = block_.gated;
    masked.biased = block_.biased;
    masked.activation = block_.activation;
    masked.settings = graph().gate;
    masked.input = values_of(pass.records[source_].output);
    masked.weighted = values_of(record.weighted);
    masked.plain = values_of(record.plain);
    masked.gates = values_of(record.gates);
    if (pass.twin != nullptr) {
      masked.twin_input = values_of(pass.twin->records[source_].output);
      masked.twin_weighted = values_of(pass.twin->records[index_].weighted);
      masked.twin_plain = values_of(pass.twin->records[index_].plain);
    }
    return masked;
  }

  int source_ = block_.inputs[0];
  StackedLinks incoming_ = stack_.incoming(index_);
  StackedLinks outgoing_ = stack_.outgoing(index_, graph().blocks[source_].width);
};

class FusedDirect final : public FusedLayer {
 public:
  using FusedLayer::FusedLayer;

  void forward(Pass& pass) const override { launch_with_head(pass, cuda::DirectForward{arguments(pass)}); }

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
    auto direct = common<cuda::Direct>(pass);
    direct.spans = owner_spans(pass);
    direct.first_feature = block_.first_feature;
    direct.credited = credited_;
    return direct;
  }

  StackedLinks credited_ = stack_.incoming(index_);
};

}  // namespace tfgatenet::libtorch
