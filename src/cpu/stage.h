#pragma once

#include "cpu/lane_sums.h"
#include "cpu/tile.h"

namespace tfgatenet::TFGATENET_ISA {

// Stages work through their units in runs this long, so that the passes over a run find it in the first-level cache.
constexpr int kRun = 32;

struct Run {
  int first;
  int end;

  int size() const { return end - first; }
};

inline Run run_from(int first, int units) { return {first, std::min(first + kRun, units)}; }

inline int whole_runs(int units) { return (units + kRun - 1) / kRun * kRun; }

// The sample that is being set against a tile of references.
struct Contrast {
  int row = 0;
  int lane = 0;  // In the twin stages' tile.
  const AttributionLayout* layout = nullptr;
  float* attributions = nullptr;  // Stages add to them. They have room at their end for LaneSums.
};

// What the stages of one pipeline share.
struct Workspace {
  explicit Workspace(const Problem& problem)
      : problem(problem), parameters(problem.network.size()), gradient(problem.network.size() + kLanes) {}

  const Problem& problem;
  Floats parameters;
  Floats gradient;  // Stages add to it. It has room at its end for LaneSums.
  Batch batch;
  HeadValues logits;
  HeadValues logit_gradient;
  bool explaining = false;  // The batch is one tile, and multipliers take the place of gradients.
  Contrast contrast;
};

// One block of the graph at work. Gradients are pulled, not pushed: a stage asks its readers for the gradient at a run
// of its units and uses it at once, so that no layer of gradients travels through memory.
class Stage {
 public:
  Stage(Workspace& workspace, int index)
      : workspace_(workspace),
        block_(workspace.problem.network.graph().blocks[index]),
        slots_(workspace.problem.network.slots(index)),
        source_(workspace.problem.inputs.source(block_.source)),
        index_(index),
        head_(graph().first_logit(index)) {}
  virtual ~Stage() = default;

  virtual void forward() = 0;
  virtual void backward() = 0;

  // Attribution is the backward pass of a stage that has run references, against its twin, which has run the sample.
  // A multiplier is the change in the output for each unit of change in a value. The forward pass is left intact.
  void pair_with(const Stage& twin) { twin_ = &twin; }
  virtual void prepare_references() {}
  virtual void attribute() = 0;

  // For all units in the first tile, or null.
  virtual const Tile* stored(UnitValue /*kind*/) const { return nullptr; }

  // What readers see, after dropout.
  virtual const Tile* output(int tile) const = 0;

  // Sets sums[0] onwards to the gradient at `units` of input number `slot`, and adds that of the weights on their edges
  // to the workspace. `sums` is null if the input has no use for it. Called after backward(), once for each unit.
  // After attribute() it does the same with multipliers, and with the attributions of the edges.
  virtual void pull(int /*slot*/, int /*tile*/, Run /*units*/, Tile* /*sums*/) {}

  // Whether it is an input block whose source some samples lack, and whether that of the batch at `index` does.
  bool has_gaps() const { return block_.inputs.empty() && source_.has_gaps(); }
  bool is_absent(int index) const { return !source_.has(batch().rows[index]); }

  void read(Stage& input) {
    input.readers_.push_back({this, static_cast<int>(inputs_.size())});
    inputs_.push_back(&input);
  }

 protected:
  const Batch& batch() const { return workspace_.batch; }
  const Graph& graph() const { return workspace_.problem.network.graph(); }
  const Tile* input(int slot, int tile) const { return inputs_[slot]->output(tile); }
  int input_width(int slot) const { return graph().blocks[block_.inputs[slot]].width; }
  float* parameters(std::size_t offset) const { return workspace_.parameters.data() + offset; }
  float* gradient(std::size_t offset) const { return workspace_.gradient.data() + offset; }
  float* logits(int tile, int k = 0) const { return workspace_.logits.head(head_ + k) + tile * kTileSamples; }
  const float* logit_gradient(int tile, int k = 0) const {
    return workspace_.logit_gradient.head(head_ + k) + tile * kTileSamples;
  }
  int head_outputs() const { return block_.has_head() ? graph().outputs : 0; }

  bool explaining() const { return workspace_.explaining; }
  const BlockSpans& spans() const { return workspace_.contrast.layout->spans(index_); }
  const BlockSpans& credited_spans() const { return workspace_.contrast.layout->spans(credited_); }
  float* attributions(Span span) const { return workspace_.contrast.attributions + span.offset; }

  template <class Kind>
  const Kind& twin() const {
    return static_cast<const Kind&>(*twin_);
  }

  // The explained sample's value, from a tile of the twin, in every lane.
  TFGATENET_INLINE Tile of_sample(const Tile& twins) const { return splat(twins.data()[workspace_.contrast.lane]); }
  const Tile* twin_input(int slot) const { return twin_->input(slot, 0); }

  bool dropping() const { return batch().training && block_.dropout > 0; }
  float kept_scale() const { return dropping() ? 1 / (1 - block_.dropout) : 1; }
  const std::uint32_t* kept(int tile) const { return kept_.data() + kept_stride_ * tile; }

  // For each of the first `units`, which samples keep it.
  void draw_dropout(int units) {
    kept_stride_ = tiles_for(units) * kTileSamples;
    kept_.resize(kept_stride_ * batch().tiles());
    if (!dropping()) {
      std::fill(kept_.begin(), kept_.end(), ~0U);
      return;
    }
    const std::uint32_t threshold = keep_threshold(block_.dropout);
    for (int tile = 0; tile < batch().tiles(); ++tile) {
      const unit::Dropout dropout(batch().dropout_key(index_, tile), threshold);
      std::uint32_t* words = kept_.data() + kept_stride_ * tile;
      for (int first = 0; first < units; first += kLanes) {
        const Words bits = dropout.bits(lane_indices() + first);
        std::memcpy(words + first, &bits, sizeof bits);
      }
    }
  }

  // After draw_dropout(): a sample that lacks the source keeps no unit.
  void drop_absent_samples() {
    for (int tile = 0; has_gaps() && tile < batch().tiles(); ++tile) {
      std::uint32_t absent = 0;
      for (int lane = 0; lane < batch().samples_in(tile); ++lane) {
        absent |= is_absent(tile * kTileSamples + lane) ? 1U << lane : 0;
      }
      for (std::size_t u = 0; u < kept_stride_; ++u) {
        kept_[kept_stride_ * tile + u] &= ~absent;
      }
    }
  }

  // Sets sums[0] onwards to the gradient at the output, after dropout, of `units`.
  void pull_from_readers(int tile, Run units, Tile* sums) {
    for (int i = 0; sums != nullptr && readers_.empty() && i < units.size(); ++i) {
      sums[i] = splat(0);
    }
    for (const Reader& reader : readers_) {
      const bool adding = sums != nullptr && &reader != readers_.data();
      reader.stage->pull(reader.slot, tile, units, adding ? from_reader_ : sums);
      for (int i = 0; adding && i < units.size(); ++i) {
        sums[i] += from_reader_[i];
      }
    }
  }

  // As pull_from_readers() for multipliers. It also credits the readers' `entering` parts, given each unit's change.
  void pull_and_credit_readers(Run units, const Tile* changes, Tile* sums) {
    for (int i = 0; i < units.size(); ++i) {
      sums[i] = splat(0);
    }
    for (const Reader& reader : readers_) {
      reader.stage->pull(reader.slot, 0, units, from_reader_);
      const Span entering = reader.stage->spans().entering;
      for (int i = 0; i < units.size(); ++i) {
        sums[i] += from_reader_[i];
        if (entering.size > 0) {
          attributions(entering)[units.first + i] += total(from_reader_[i] * changes[i]);
        }
      }
    }
  }

  Workspace& workspace_;
  const Block& block_;
  const Slots& slots_;
  const Source& source_;  // Of an input block.

 private:
  struct Reader {
    Stage* stage;
    int slot;
  };

  int index_;
  int head_;
  int credited_ = graph().credited(index_);
  const Stage* twin_ = nullptr;
  std::vector<const Stage*> inputs_;
  std::vector<Reader> readers_;
  std::vector<std::uint32_t> kept_;
  std::size_t kept_stride_ = 0;
  Tile from_reader_[kRun] = {};
};

}  // namespace tfgatenet::TFGATENET_ISA
