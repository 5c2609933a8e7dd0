#pragma once

#include "cpu/dense_stage.h"
#include "cpu/direct_stage.h"
#include "cpu/feature_stage.h"
#include "cpu/fusion_stages.h"
#include "cpu/gene_attribution.h"
#include "cpu/masked_stage.h"
#include "cpu/normalise_stage.h"

namespace tfgatenet::TFGATENET_ISA {

// A stage for each block, and the passes over them.
class Pipeline {
 public:
  explicit Pipeline(const Problem& problem)
      : workspace(problem), heads_(static_cast<int>(problem.network.graph().head_weights().size())) {
    for (const Block& block : problem.network.graph().blocks) {
      stages_.push_back(make_stage(block, static_cast<int>(stages_.size())));
      for (const int input : block.inputs) {
        stages_.back()->read(*stages_[input]);
      }
    }
  }

  int heads() const { return heads_; }
  const Stage& stage(int block) const { return *stages_.at(block); }

  void forward(const Batch& batch, bool explaining = false) {
    workspace.batch = batch;
    workspace.explaining = explaining;
    workspace.logits.reset(heads_, batch.size);
    for (const std::unique_ptr<Stage>& stage : stages_) {
      if (stage->has_gaps()) {
        forward_with_gaps(*stage);
      } else {
        stage->forward();
      }
    }
  }

  void backward() {
    for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
      if ((*stage)->has_gaps()) {
        backward_with_gaps(**stage);
      } else {
        (*stage)->backward();
      }
    }
  }

  // Sets the tile that `samples` has just run against the plan's references, which this pipeline runs a tile at a time.
  // Adds each sample's attributions to `result`, one sample after another.
  void attribute(const Pipeline& samples, const AttributionPlan& plan, float* result, const StopFlag& stop) {
    const int count = static_cast<int>(plan.references.size());
    const Batch& explained = samples.workspace.batch;
    for (int first = 0; first < count && !stop; first += kTileSamples) {
      forward({&plan.references[first], std::min(kTileSamples, count - first)}, true);
      for (std::size_t s = 0; s < stages_.size(); ++s) {
        stages_[s]->pair_with(*samples.stages_[s]);
        stages_[s]->prepare_references();
      }
      for (int lane = 0; lane < explained.size && !stop; ++lane) {
        workspace.contrast = {explained.rows[lane], lane, &plan.layout, result + lane * plan.layout.size()};
        plan.readout->rescale(samples.workspace.logits, lane, workspace.logits, workspace.logit_gradient);
        propagate(1 / static_cast<float>(count));
      }
    }
  }

  Workspace workspace;

 private:
  // The samples that lack a stage's source keep their logits, and hide the gradients at them from it.
  void forward_with_gaps(Stage& stage) {
    const HeadValues before = workspace.logits;
    stage.forward();
    for_absent(stage, [&](int head, int i) { workspace.logits.head(head)[i] = before.head(head)[i]; });
  }

  void backward_with_gaps(Stage& stage) {
    const HeadValues whole = workspace.logit_gradient;
    for_absent(stage, [&](int head, int i) { workspace.logit_gradient.head(head)[i] = 0; });
    stage.backward();
    workspace.logit_gradient = whole;
  }

  template <class Use>
  void for_absent(const Stage& stage, const Use& use) const {
    for (int i = 0; i < workspace.batch.size; ++i) {
      for (int head = 0; stage.is_absent(i) && head < heads_; ++head) {
        use(head, i);
      }
    }
  }

  void propagate(float per_reference) {
    for (int head = 0; head < heads_; ++head) {
      float* slopes = workspace.logit_gradient.head(head);
      store(slopes, load(slopes) * per_reference);
    }
    for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
      (*stage)->attribute();
    }
  }

  std::unique_ptr<Stage> make_stage(const Block& block, int index) {
    switch (block.kind) {
      case BlockKind::genes:
        return std::make_unique<AttributedGeneStage>(workspace, index);
      case BlockKind::features:
        return std::make_unique<FeatureStage>(workspace, index);
      case BlockKind::direct:
        return std::make_unique<DirectStage>(workspace, index);
      case BlockKind::masked:
        if (block.gated) {
          return std::make_unique<MaskedStage<true>>(workspace, index);
        }
        return std::make_unique<MaskedStage<false>>(workspace, index);
      case BlockKind::dense:
        return std::make_unique<DenseStage>(workspace, index);
      case BlockKind::normalise:
        return std::make_unique<NormaliseStage>(workspace, index);
      case BlockKind::join:
        return std::make_unique<JoinStage>(workspace, index);
      case BlockKind::blend:
        return std::make_unique<BlendStage>(workspace, index);
      case BlockKind::attend:
        return std::make_unique<AttendStage>(workspace, index);
    }
    throw std::invalid_argument("Unknown kind of block.");
  }

  int heads_;
  std::vector<std::unique_ptr<Stage>> stages_;
};

}  // namespace tfgatenet::TFGATENET_ISA
