// The classes through which R reaches the core.

#include <RcppCommon.h>

class RNetwork;
RCPP_EXPOSED_CLASS_NODECL(RNetwork)

#include <Rcpp.h>

#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "convert.h"
#include "cpu/engines.h"

using namespace tfgatenet;

namespace {

EngineFactory engine_named(const std::string& instruction_set) {
  for (const CpuEngine& engine : cpu_engines()) {
    if (engine.instruction_set == instruction_set) {
      return engine.make;
    }
  }
  throw std::invalid_argument("This processor does not have the instruction set '" + instruction_set + "'.");
}

std::shared_ptr<const Problem> as_problem(const Rcpp::List& graph, const Rcpp::List& inputs) {
  Graph blocks = as_graph(graph);
  Inputs values = as_inputs(inputs, blocks);
  return std::make_shared<const Problem>(std::move(blocks), std::move(values));
}

}  // namespace

// A graph, with its backbone and gates, over the inputs of some samples.
class RNetwork {
 public:
  RNetwork(const Rcpp::List& graph, const Rcpp::List& inputs) : problem(as_problem(graph, inputs)) {}

  // Probabilities, samples by replicates.
  Rcpp::NumericMatrix predict(const Rcpp::List& replicates, const std::string& instruction_set, int threads) {
    const int count = static_cast<int>(replicates.size());
    std::vector<std::vector<float>> parameters(count);
    for (int i = 0; i < count; ++i) {
      parameters[i] = as_parameters(replicates[i], problem->network);
    }
    std::vector<int> rows(problem->inputs.samples());
    std::iota(rows.begin(), rows.end(), 0);
    Rcpp::NumericMatrix result(problem->inputs.samples(), count);
    double* columns = result.begin();
    const EngineFactory make_engine = engine_named(instruction_set);

    Workers workers(count, threads, [&](int i, const StopFlag& stop) {
      const std::unique_ptr<Engine> engine = make_engine(*problem);
      engine->set_parameters(parameters[i]);
      const std::vector<double> probabilities = mean_probabilities(engine->logits(rows, stop));
      std::copy(probabilities.begin(), probabilities.end(), columns + rows.size() * i);
    });
    while (!workers.wait(0.1)) {
      Rcpp::checkUserInterrupt();
    }
    for (int i = 0; i < count; ++i) {
      if (!workers.error(i).empty()) {
        throw std::runtime_error(workers.error(i));
      }
    }
    return result;
  }

  std::shared_ptr<const Problem> problem;
};

// Replicates are added, then trained in the background while R polls.
class RTrainer {
 public:
  void add(const RNetwork& network, const Rcpp::List& replicate) {
    const std::vector<int> train = as_indices(replicate["train"]);
    auto labels = Rcpp::as<std::vector<int>>(replicate["labels"]);
    if (static_cast<int>(labels.size()) != network.problem->inputs.samples()) {
      throw std::invalid_argument("There must be a label for each sample.");
    }
    auto loss = std::make_shared<BinaryLoss>(std::move(labels), train, network.problem->network.graph().head_weights());
    replicates_.push_back({network.problem, std::move(loss), train, as_indices(replicate["validation"]),
                           static_cast<std::uint64_t>(Rcpp::as<int>(replicate["seed"])),
                           as_settings(replicate["settings"])});
  }

  void start(const std::string& instruction_set, int threads) {
    trainer_ = std::make_unique<Trainer>(replicates_, engine_named(instruction_set), threads);
  }

  bool wait(double seconds) { return running().wait(seconds); }
  double progress() { return running().progress(); }
  void stop() { trainer_.reset(); }

  std::vector<bool> succeeded() {
    std::vector<bool> flags(replicates_.size());
    for (std::size_t i = 0; i < flags.size(); ++i) {
      flags[i] = running().succeeded(static_cast<int>(i));
    }
    return flags;
  }

  // The weights and history of replicate number `from_one`, or else its `error`.
  Rcpp::List result(int from_one) {
    const Replicate& replicate = replicates_.at(from_one - 1);
    if (running().succeeded(from_one - 1)) {
      return wrap_trained(running().result(from_one - 1), replicate.problem->network);
    }
    if (!wait(0)) {
      throw std::logic_error("Training has not ended.");
    }
    return Rcpp::List::create(Rcpp::Named("error") = running().error(from_one - 1));
  }

 private:
  Trainer& running() {
    if (!trainer_) {
      throw std::logic_error("Training has not started.");
    }
    return *trainer_;
  }

  std::vector<Replicate> replicates_;
  std::unique_ptr<Trainer> trainer_;
};

RCPP_MODULE(core) {
  Rcpp::class_<RNetwork>("Network").constructor<Rcpp::List, Rcpp::List>().method("predict", &RNetwork::predict);

  Rcpp::class_<RTrainer>("Trainer")
      .constructor()
      .method("add", &RTrainer::add)
      .method("start", &RTrainer::start)
      .method("wait", &RTrainer::wait)
      .method("progress", &RTrainer::progress)
      .method("stop", &RTrainer::stop)
      .method("succeeded", &RTrainer::succeeded)
      .method("result", &RTrainer::result);
}

// [[Rcpp::export(rng = false)]]
std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const CpuEngine& engine : cpu_engines()) {
    names.push_back(engine.instruction_set);
  }
  return names;
}
