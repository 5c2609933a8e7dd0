#pragma once

#include "core/group.h"
#include "core/workers.h"
#include "torch/ensemble.h"

namespace tfgatenet::libtorch {

class TorchGroup final : public Group {
 public:
  TorchGroup(const Device& device, const std::vector<const Replicate*>& replicates, int threads)
      : replicates_(replicates),
        ensemble_(device, each([](const Replicate& it) { return it.problem.get(); })),
        objective_(ensemble_.stack, ensemble_.problems, each([](const Replicate& it) { return it.loss.get(); })) {
    share_out(static_cast<int>(replicates.size()), threads, [&](int m) {
      const Replicate& replicate = *replicates[m];
      const Network& own = replicate.problem->network;
      std::vector<float> initial = relaid(own.initial_parameters(replicate.seed), own, ensemble_.stack.network());
      ensemble_.parameters[m].copy_(at::from_blob(initial.data(), {std::ssize(initial)}));
    });
    kept_ = ensemble_.parameters.clone();
  }

  std::vector<double> train(const std::vector<const EpochPlan*>& plans, const StopFlag& stop) override {
    return guarded([&] { return ensemble_.train(plans, objective_, stop); });
  }

  std::vector<HeadValues> validate(const StopFlag& stop) override {
    return guarded([&] {
      const at::Tensor memory = device().upload(each([](const Replicate& it) { return it.settings.averaging; }));
      const at::Tensor& newest = ensemble_.parameters;
      average_ = average_.defined() ? newest.lerp(average_, memory.unsqueeze(1)) : newest.clone();
      return ensemble_.logits(average_, each([](const Replicate& it) { return it.validation; }), stop);
    });
  }

  void keep(const std::vector<int>& members) override {
    guarded([&] {
      const at::Tensor rows = device().upload_indices(members);
      kept_.index_copy_(0, rows, average_.index_select(0, rows));
    });
  }

  std::vector<float> kept(int member) const override {
    return relaid(guarded([&] { return download(kept_[member]); }), ensemble_.stack.network(),
                  replicates_[member]->problem->network);
  }

  void retain(const std::vector<int>& members) override {
    guarded([&] {
      const at::Tensor rows = device().upload_indices(members);
      average_ = average_.index_select(0, rows);
      kept_ = kept_.index_select(0, rows);
      ensemble_.retain(members);
      objective_.retain(rows);
      replicates_ = picked(replicates_, members);
    });
  }

 private:
  const Device& device() const { return ensemble_.stack.device; }

  template <class Get>
  std::vector<std::invoke_result_t<Get, const Replicate&>> each(const Get& get) const {
    std::vector<std::invoke_result_t<Get, const Replicate&>> values(replicates_.size());
    std::transform(replicates_.begin(), replicates_.end(), values.begin(),
                   [&](const Replicate* it) { return get(*it); });
    return values;
  }

  std::vector<const Replicate*> replicates_;
  Ensemble ensemble_;
  Objective objective_;
  at::Tensor average_;
  at::Tensor kept_;
};

}  // namespace tfgatenet::libtorch
