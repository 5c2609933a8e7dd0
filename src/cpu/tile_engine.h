#pragma once

#include "cpu/pipeline.h"

namespace tfgatenet::TFGATENET_ISA {

// The CPU engine: a pipeline of stages, and Adam over the flat parameter array.
class TileEngine final : public Engine {
 public:
  explicit TileEngine(const Problem& problem) : network_(problem.network), pipeline_(problem) {}

  void set_parameters(const std::vector<float>& parameters) override {
    if (parameters.size() != network_.size()) {
      throw std::invalid_argument("The parameters do not fit the network.");
    }
    std::copy(parameters.begin(), parameters.end(), workspace_.parameters.data());
  }

  std::vector<float> parameters() const override {
    return {workspace_.parameters.data(), workspace_.parameters.data() + network_.size()};
  }

  double train(const EpochPlan& plan, const Loss& loss, const StopFlag& stop) override {
    double sum = 0;
    double samples = 0;
    for (const Batch& batch : plan.batches) {
      if (stop) {
        break;
      }
      sum += add_gradient(batch, loss) * batch.size;
      samples += batch.size;
      step(plan.rate);
    }
    return sum / std::max(samples, 1.0);
  }

  std::vector<float> gradient(const Batch& batch, const Loss& loss) override {
    add_gradient(batch, loss);
    std::vector<float> result(workspace_.gradient.data(), workspace_.gradient.data() + network_.size());
    std::fill_n(workspace_.gradient.data(), network_.size(), 0.0F);
    return result;
  }

  void step(const std::vector<float>& gradient, float rate) override {
    std::copy_n(gradient.begin(), std::min(gradient.size(), network_.size()), workspace_.gradient.data());
    step(rate);
  }

  HeadValues logits(const std::vector<int>& rows, const StopFlag& stop) override {
    const int count = static_cast<int>(rows.size());
    HeadValues result;
    result.reset(pipeline_.heads(), count);
    for (int first = 0; first < count && !stop; first += kTileSamples) {
      const int size = std::min(kTileSamples, count - first);
      pipeline_.forward({&rows[first], size});
      for (int head = 0; head < pipeline_.heads(); ++head) {
        std::copy_n(workspace_.logits.head(head), size, result.head(head) + first);
      }
    }
    return result;
  }

  std::vector<float> unit_values(const std::vector<int>& rows, int block, UnitValue kind,
                                 const StopFlag& stop) override {
    const int width = network_.graph().blocks.at(block).width;
    std::vector<float> result(rows.size() * width);
    for (std::size_t first = 0; first < rows.size() && !stop; first += kTileSamples) {
      const int size = static_cast<int>(std::min<std::size_t>(kTileSamples, rows.size() - first));
      pipeline_.forward({&rows[first], size});
      const Tile* values = pipeline_.stage(block).stored(kind);
      if (values == nullptr) {
        throw std::invalid_argument("The block keeps no such values.");
      }
      for (int u = 0; u < width; ++u) {
        std::copy_n(values[u].data(), size, &result[u * rows.size() + first]);
      }
    }
    return result;
  }

  std::vector<float> attribute(const std::vector<int>& rows, const AttributionPlan& plan,
                               const StopFlag& stop) override {
    if (!references_) {
      references_ = std::make_unique<Pipeline>(workspace_.problem);
    }
    std::copy_n(workspace_.parameters.data(), network_.size(), references_->workspace.parameters.data());
    std::vector<float> result(rows.size() * plan.layout.size() + kLanes);  // With room for LaneSums.
    for (std::size_t first = 0; first < rows.size() && !stop; first += kTileSamples) {
      const int size = static_cast<int>(std::min<std::size_t>(kTileSamples, rows.size() - first));
      pipeline_.forward({&rows[first], size}, true);
      references_->attribute(pipeline_, plan, &result[first * plan.layout.size()], stop);
    }
    result.resize(result.size() - kLanes);
    return result;
  }

 private:
  // Returns the loss.
  double add_gradient(const Batch& batch, const Loss& loss) {
    pipeline_.forward(batch);
    const double value = loss.evaluate(batch.rows, workspace_.logits, workspace_.logit_gradient);
    pipeline_.backward();
    return value;
  }

  // Also clears the gradient, while it is in the cache.
  void step(float rate) {
    first_moment_.grow_to(network_.size());
    second_moment_.grow_to(network_.size());
    ++steps_;
    const unit::AdamStep constants = unit::adam_step(rate, steps_);
    const float epsilon = constants.epsilon;
    Tile* values = workspace_.parameters.tiles();
    Tile* gradient = workspace_.gradient.tiles();
    Tile* first = first_moment_.tiles();
    Tile* second = second_moment_.tiles();
    for (const Tensor& tensor : network_.tensors()) {
      const float decay = tensor.decay;
      const float paced = constants.rate * tensor.pace;
      const float pull = constants.pull * tensor.pace * tensor.sparsity;
      const std::size_t end = tensor.trained ? tiles_for(tensor.offset + tensor.size) : 0;
      if (tensor.factored) {
        step_factors(tensor, constants.rate, epsilon);
        continue;
      }
      for (std::size_t t = tiles_for(tensor.offset); t < end; ++t) {
        // As copies, so that shrink() shares the square root with adam().
        Tile value = values[t];
        Tile square = second[t];
        unit::adam(value, first[t], square, gradient[t], decay, paced, epsilon);
        values[t] = pull > 0 ? unit::shrink(value, square, pull, epsilon) : value;
        second[t] = square;
        gradient[t] = splat(0);
      }
    }
  }

  void step_factors(const Tensor& tensor, float rate, float epsilon) {
    for (Floats* state : {&factor_, &strength_, &strength_first_, &strength_second_}) {
      state->grow_to(network_.size());
    }
    for (std::size_t t = tiles_for(tensor.offset); t < tiles_for(tensor.offset + tensor.size); ++t) {
      Tile& product = workspace_.parameters.tiles()[t];
      Tile& gradient = workspace_.gradient.tiles()[t];
      Tile& factor = factor_.tiles()[t];
      Tile& strength = strength_.tiles()[t];
      if (steps_ == 1) {
        factor = product;
        strength = splat(1);
      }
      const unit::Factors<Tile> factors{product,
                                        factor,
                                        first_moment_.tiles()[t],
                                        second_moment_.tiles()[t],
                                        strength,
                                        strength_first_.tiles()[t],
                                        strength_second_.tiles()[t]};
      unit::adam(factors, gradient, tensor.decay, rate, epsilon);
      gradient = splat(0);
    }
  }

  const Network& network_;
  Pipeline pipeline_;
  Workspace& workspace_ = pipeline_.workspace;
  std::unique_ptr<Pipeline> references_;
  Floats first_moment_;
  Floats second_moment_;
  Floats factor_;
  Floats strength_;
  Floats strength_first_;
  Floats strength_second_;
  int steps_ = 0;
};

}  // namespace tfgatenet::TFGATENET_ISA
