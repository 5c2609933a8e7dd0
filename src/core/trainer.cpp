#include "core/trainer.h"

#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/tempering.h"

namespace tfgatenet {
namespace {

// A moving average of the weights at the ends of the epochs. With a `memory` of 0 it copies nothing.
class WeightAverage {
 public:
  explicit WeightAverage(float memory) : memory_(memory) {}

  // Takes in the engine's weights, and predicts with the average.
  HeadValues logits(Engine& engine, const std::vector<int>& rows, const StopFlag& stop) {
    if (memory_ == 0) {
      return engine.logits(rows, stop);
    }
    const std::vector<float> newest = engine.parameters();
    const float memory = average_.empty() ? 0 : memory_;
    average_.resize(newest.size());
    for (std::size_t i = 0; i < newest.size(); ++i) {
      average_[i] = memory * average_[i] + (1 - memory) * newest[i];
    }
    engine.set_parameters(average_);
    HeadValues result = engine.logits(rows, stop);
    engine.set_parameters(newest);
    return result;
  }

  std::vector<float> parameters(const Engine& engine) const { return memory_ == 0 ? engine.parameters() : average_; }

 private:
  float memory_;
  std::vector<float> average_;
};

}  // namespace

Trainer::Trainer(std::vector<Replicate> replicates, EngineFactory make_engine, int threads)
    : replicates_(std::move(replicates)),
      make_engine_(std::move(make_engine)),
      results_(replicates_.size()),
      progress_(replicates_.size()),
      workers_(static_cast<int>(replicates_.size()), threads,
               [this](int index, const StopFlag& stop) { train(index, stop); }) {}

void Trainer::train(int index, const StopFlag& stop) {
  const Replicate& replicate = replicates_[index];
  const Loss& loss = *replicate.loss;
  const std::vector<int>& validation = replicate.validation;
  if (!replicate.problem->inputs.has_rows(replicate.train) || !replicate.problem->inputs.has_rows(validation)) {
    throw std::invalid_argument("Training and validation each need rows of the inputs.");
  }

  const std::unique_ptr<Engine> engine = make_engine_(*replicate.problem);
  engine->set_parameters(replicate.problem->network.initial_parameters(replicate.seed));
  Schedule schedule(replicate.settings, replicate.train, replicate.seed);
  const std::vector<float> heads = replicate.problem->network.graph().head_weights();
  const double per_head = 1 / std::accumulate(heads.begin(), heads.end(), 0.0);
  Trained& result = results_[index];
  WeightAverage average(replicate.settings.averaging);
  HeadValues unused_gradient;
  while (!schedule.finished()) {
    const double train_loss = engine->train(schedule.plan_epoch(), loss, stop);
    const HeadValues logits = average.logits(*engine, validation, stop);
    if (stop) {
      return;
    }
    const double validation_loss = loss.evaluate(validation.data(), logits, unused_gradient);
    const double score = std::isfinite(validation_loss) ? loss.score(validation.data(), logits) : 0;
    if (schedule.record(train_loss * per_head, validation_loss * per_head, score)) {
      result.parameters = average.parameters(*engine);
    }
    progress_[index].least_remaining = schedule.least_remaining();
    ++progress_[index].done;
  }
  if (replicate.settings.tempered) {
    engine->set_parameters(result.parameters);
    const float factor = best_logit_scale(loss, validation, engine->logits(validation, stop));
    scale_heads(replicate.problem->network, factor, result.parameters);
  }
  result.best_epoch = schedule.best_epoch();
  result.history = schedule.history();
  progress_[index].succeeded = true;
}

double Trainer::progress() const {
  double done = 0;
  double expected = 0;
  int started = 0;
  for (const Progress& replicate : progress_) {
    const int epochs = replicate.done;
    if (epochs > 0) {
      done += epochs;
      expected += epochs + replicate.least_remaining;
      ++started;
    }
  }
  // Replicates that have not started are taken to last as long as those that have.
  return started == 0 ? 0 : done / expected * started / static_cast<double>(progress_.size());
}

}  // namespace tfgatenet
