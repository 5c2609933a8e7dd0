#pragma once

#include <memory>

#include "torch/block_maths.h"
#include "torch/fused_layers.h"

namespace tfgatenet::libtorch {

// A layer for each block. They are chained here and not by autograd, so that fused layers and others mix freely.
class Pipeline {
 public:
  Pipeline(const Stack& stack, bool explaining) : stack_(stack), places_(stack.graph().blocks.size()) {
    for (int index = 0; index < std::ssize(places_); ++index) {
      layers_.push_back(has_kernels(stack, index, explaining) ? make_fused_layer(stack, index)
                                                              : std::make_unique<BlockMaths>(stack, index));
    }
    plan_sums(place_heads());
    place_dropout();
  }

  void forward(Pass& pass) const {
    const Batches& batches = pass.batches;
    pass.records.resize(layers_.size());
    pass.kept = draw_dropout(batches);
    pass.head_parts = stack_.device.empty({batches.members(), head_rows_, batches.samples()});
    for (int index = 0; index < std::ssize(layers_); ++index) {
      pass.records[index].places = places_[index];
      layers_[index]->forward(pass);
      if (stack_.has_gaps(index)) {
        clear_absent_values(pass, index);
      }
    }
    pass.logits = add_rows(add_rows(pass.head_parts, chunks_), logits_);
    if (shifted_) {
      pass.logits = pass.logits.slice(1, 0, -1) + pass.logits.slice(1, -1);
    }
  }

  // It uses up the pass's records.
  void backward(Pass& pass, const at::Tensor& at_logits, const at::Tensor& sums) const {
    pass.sums = sums;
    for (int index = static_cast<int>(layers_.size()) - 1; index >= 0; --index) {
      const bool shifts = stack_.graph().shifts_all_logits(stack_.graph().blocks[index]);
      pass.at_logits = (shifts ? at_logits.sum(1, true) : at_logits).contiguous();
      if (stack_.has_gaps(index)) {
        clear_absent_gradients(pass, index);
      }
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
  // The samples that lack an input block's source get nothing from its units or its head,
  void clear_absent_values(Pass& pass, int index) const {
    const at::Tensor present = stack_.presence(index, pass.batches.rows);
    Record& record = pass.records[index];
    if (record.output.defined()) {
      record.output = record.output * present;
    }
    for (int k = 0; stack_.graph().blocks[index].has_head() && k < stack_.graph().outputs; ++k) {
      const int first = record.places.first_part + k * record.places.part_stride;
      pass.head_parts.narrow(1, first, layers_[index]->head_rows()).mul_(present);
    }
  }

  // and give them no gradient.
  void clear_absent_gradients(Pass& pass, int index) const {
    const at::Tensor present = stack_.presence(index, pass.batches.rows);
    Record& record = pass.records[index];
    pass.at_logits = pass.at_logits * present;
    if (record.at_output.defined()) {
      record.at_output = record.at_output * present;
    }
  }

  static void hand_back(Pass& pass, int reader, int input, const at::Tensor& gradient) {
    Record& record = pass.records[input];
    record.at_output = (record.at_output.defined() ? record.at_output + gradient : gradient).contiguous();
    const Span entering = pass.twin != nullptr ? pass.layout->spans(reader).entering : Span{};
    if (entering.size > 0) {
      const at::Tensor change = pass.of_explained(pass.twin->records[input].output) - record.output.detach();
      pass.add_to_sums(static_cast<Index>(entering.offset), (gradient * change).sum(2));
    }
  }

  // Gives each head its rows, and returns where those of each logit end. What shifts all logits counts as a last one.
  std::vector<int> place_heads() {
    const Graph& graph = stack_.graph();
    std::vector<int> ends;
    for (const bool shifts : {false, true}) {
      for (std::size_t index = 0; index < layers_.size(); ++index) {
        if (graph.blocks[index].has_head() && graph.shifts_all_logits(graph.blocks[index]) == shifts) {
          places_[index].first_part = head_rows_;
          ends.resize(ends.size() + (shifted_ ? 0 : 1));
          ends.back() = head_rows_ += layers_[index]->head_rows();
          shifted_ = shifts;
        }
      }
    }
    for (Places& places : places_) {
      places.part_stride = head_rows_;
    }
    if (graph.summed) {
      ends = {head_rows_};
      while (std::ssize(ends) < graph.outputs) {
        ends.push_back(head_rows_ += ends[0]);
      }
    }
    return ends;
  }

  // The rows of a logit are added in two stages, so that no thread has many.
  void plan_sums(const std::vector<int>& ends) {
    constexpr int kRowsInChunk = 48;
    std::vector<int> chunks{0};
    std::vector<int> logits{0};
    for (const int end : ends) {
      while (chunks.back() < end) {
        chunks.push_back(std::min(chunks.back() + kRowsInChunk, end));
      }
      logits.push_back(static_cast<int>(chunks.size()) - 1);
    }
    chunks_ = {stack_.device.upload(chunks)};
    logits_ = {stack_.device.upload(logits)};
  }

  void place_dropout() {
    std::vector<cuda::Strip> strips;
    for (int index = 0; index < std::ssize(layers_); ++index) {
      const float dropout = stack_.graph().blocks[index].dropout;
      places_[index].first_kept = static_cast<int>(strips.size()) * cuda::Strip::kUnits;
      for (int unit = 0; dropout > 0 && unit < layers_[index]->units_kept(); unit += cuda::Strip::kUnits) {
        strips.push_back({index, unit, static_cast<int>(keep_threshold(dropout))});
      }
    }
    strip_count_ = static_cast<int>(strips.size());
    strips_ = stack_.device.upload<cuda::Strip, int>(strips);
  }

  at::Tensor draw_dropout(const Batches& batches) const {
    if (!batches.training || strip_count_ == 0) {
      return {};
    }
    const int members = static_cast<int>(batches.members());
    const int tiles = static_cast<int>(batches.samples()) / kTileSamples;
    at::Tensor kept = stack_.device.empty({members, tiles, strip_count_ * cuda::Strip::kUnits}, at::kInt);
    stack_.device.launch(cuda::DrawDropout{address<Index>(batches.keys), address<cuda::Strip>(strips_),
                                           address<std::uint32_t>(kept), members, tiles, strip_count_});
    return kept;
  }

  at::Tensor add_rows(const at::Tensor& parts, const cuda::Runs& runs) const {
    if (runs.count == parts.size(1)) {
      return parts;
    }
    at::Tensor sums = stack_.device.empty({parts.size(0), runs.count, parts.size(2)});
    stack_.device.launch(cuda::AddRows{static_cast<int>(parts.size(0)), runs, values_of(parts), values_of(sums)});
    return sums;
  }

  const Stack& stack_;
  std::vector<std::unique_ptr<Layer>> layers_;
  std::vector<Places> places_;
  int head_rows_ = 0;
  bool shifted_ = false;
  StackedRuns chunks_;
  StackedRuns logits_;
  int strip_count_ = 0;
  at::Tensor strips_;
};

}  // namespace tfgatenet::libtorch
