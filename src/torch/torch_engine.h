#pragma once

#include "torch/ensemble.h"

namespace tfgatenet::libtorch {

// An ensemble of one.
class TorchEngine final : public Engine {
 public:
  TorchEngine(const Device& device, const Problem& problem) : ensemble_(device, {&problem}) {}

  void set_parameters(const std::vector<float>& parameters) override {
    guarded([&] { ensemble_.parameters.copy_(as_row(parameters)); });
  }

  std::vector<float> parameters() const override {
    return guarded([&] { return download(ensemble_.parameters); });
  }

  double train(const EpochPlan& plan, const Loss& loss, const StopFlag& stop) override {
    return guarded([&] { return ensemble_.train({&plan}, {ensemble_.stack, {0}, {&loss}}, stop)[0]; });
  }

  std::vector<float> gradient(const Batch& batch, const Loss& loss) override {
    return guarded([&] {
      const at::Tensor gradient = at::zeros_like(ensemble_.parameters);
      const Steps steps(ensemble_.stack, {0}, {{batch}});
      ensemble_.set_gradient(steps.batches(0), {ensemble_.stack, {0}, {&loss}}, gradient, ensemble_.new_totals(steps));
      return download(gradient);
    });
  }

  void step(const std::vector<float>& gradient, float rate) override {
    const EpochPlan plan{{Batch{}}, rate};
    Optimiser& optimiser = ensemble_.optimiser;
    guarded([&] { optimiser.step(optimiser.schedule({&plan}, 1)[0], ensemble_.parameters, as_row(gradient)); });
  }

  HeadValues logits(const std::vector<int>& rows, const StopFlag& stop) override {
    return guarded([&] { return ensemble_.logits(ensemble_.parameters, {rows}, stop)[0]; });
  }

  std::vector<float> unit_values(const std::vector<int>& rows, int block, UnitValue kind,
                                 const StopFlag& stop) override {
    const Block& wanted = ensemble_.stack.graph().blocks.at(block);
    const bool gates = kind == UnitValue::gate;
    if (wanted.kind == BlockKind::genes || wanted.kind == BlockKind::direct || (gates && !wanted.gated)) {
      throw std::invalid_argument("The block keeps no such values.");
    }
    const auto take = [&](const Pass& pass) { return gates ? pass.records[block].gates : pass.records[block].output; };
    return guarded([&] {
      return download(ensemble_.evaluate(ensemble_.parameters, {rows}, stop, take).narrow(2, 0, std::ssize(rows)));
    });
  }

  std::vector<float> attribute(const std::vector<int>& rows, const AttributionPlan& plan,
                               const StopFlag& stop) override {
    std::vector<float> result;
    for (const Batch& explained : in_batches(rows, kTileSamples)) {
      append_attributions(explained, plan, stop, result);
    }
    return result;
  }

 private:
  const Device& device() const { return ensemble_.stack.device; }

  at::Tensor as_row(const std::vector<float>& values) const {
    if (values.size() != ensemble_.stack.network().size()) {
      throw std::invalid_argument("The parameters do not fit the network.");
    }
    return device().upload(values).unsqueeze(0);
  }

  Pass forward(const Batches& batches, const AttributionPlan& plan, const Pass* twin) const {
    Pass pass(twin == nullptr ? Purpose::twin : Purpose::attribution, batches, ensemble_.parameters);
    pass.layout = &plan.layout;
    pass.twin = twin;
    explainer_.forward(pass);
    return pass;
  }

  // When the device is full, half of the samples at a time.
  void append_attributions(const Batch& explained, const AttributionPlan& plan, const StopFlag& stop,
                           std::vector<float>& result) const {
    try {
      const std::vector<float> part = guarded([&] { return download(attribute_tile(explained, plan, stop)); });
      result.insert(result.end(), part.begin(), part.end());
    } catch (const std::bad_alloc&) {
      const int half = explained.size / 2;
      if (half == 0) {
        throw;
      }
      append_attributions({explained.rows, half}, plan, stop, result);
      append_attributions({explained.rows + half, explained.size - half}, plan, stop, result);
    }
  }

  // Explained samples by attributions. Each sample is a member that runs all the references.
  at::Tensor attribute_tile(const Batch& explained, const AttributionPlan& plan, const StopFlag& stop) const {
    const Pass twin = forward(Steps(ensemble_.stack, {0}, {{explained}}).batches(0), plan, nullptr);
    const HeadValues logits = download_heads(twin.logits, 0, explained.size);
    const std::vector<Batch> references =
        in_batches(plan.references, device().place.is_cpu() ? kTileSamples : Ensemble::kRowsInPass);
    const Steps steps(ensemble_.stack, std::vector<Index>(explained.size),
                      std::vector<std::vector<Batch>>(explained.size, references));
    const at::Tensor sums = device().zeros({explained.size, static_cast<Index>(plan.layout.size())});
    for (Index step = 0; step < steps.count() && !stop; ++step) {
      Pass pass = forward(steps.batches(step), plan, &twin);
      const HeadValues of_references = download_heads(pass.logits.narrow(0, 0, 1), 0, references[step].size);
      std::vector<float> all;
      HeadValues slopes;
      for (int sample = 0; sample < explained.size; ++sample) {
        plan.readout->rescale(logits, sample, of_references, slopes);
        all.insert(all.end(), slopes.head(0), slopes.head(slopes.heads()));
      }
      explainer_.backward(pass, device().upload(all).view_as(pass.logits), sums);
    }
    return sums / std::ssize(plan.references);
  }

  Ensemble ensemble_;
  Pipeline explainer_{ensemble_.stack, /*explaining=*/true};
};

}  // namespace tfgatenet::libtorch
