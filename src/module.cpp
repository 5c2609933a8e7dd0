// The classes through which R reaches the core.

#include <RcppCommon.h>

class RNetwork;
RCPP_EXPOSED_CLASS_NODECL(RNetwork)

#include <Rcpp.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "backends.h"
#include "convert.h"
#include "core/propagator.h"

using namespace tfgatenet;

namespace {

using Replicates = std::vector<std::vector<float>>;

Replicates as_replicates(const Rcpp::List& replicates, const Problem& problem) {
  Replicates parameters(replicates.size());
  for (R_xlen_t i = 0; i < replicates.size(); ++i) {
    parameters[i] = as_parameters(replicates[i], problem.network);
  }
  return parameters;
}

// Waits for the jobs, open to an interrupt, and throws the first of their errors.
void run_jobs(int count, int threads, Workers::Job job) {
  Workers workers(count, threads, std::move(job));
  while (!workers.wait(0.1)) {
    Rcpp::checkUserInterrupt();
  }
  for (int i = 0; i < count; ++i) {
    if (!workers.error(i).empty()) {
      throw std::runtime_error(workers.error(i));
    }
  }
}

}  // namespace

// A graph, with its backbone and gates, over the inputs of some samples.
class RNetwork {
 public:
  RNetwork(const Rcpp::List& graph, const Rcpp::List& inputs)
      : problem(as_problem(graph, inputs)), link(as_link(graph)) {}

  // What the link predicts, samples by replicates. With several outputs, their samples stand one below the other.
  Rcpp::NumericMatrix predict(const Rcpp::List& replicates, const std::string& backend, int threads) {
    const Replicates parameters = as_replicates(replicates, *problem);
    const std::vector<int> rows = all_rows();
    const int outputs = problem->network.graph().outputs;
    Rcpp::NumericMatrix result(problem->inputs.samples() * outputs, replicates.size());
    double* columns = result.begin();
    const EngineFactory make_engine = backend_named(backend).make_engine;
    run_jobs(replicates.size(), threads, [&](int i, const StopFlag& stop) {
      const std::unique_ptr<Engine> engine = make_engine(*problem);
      engine->set_parameters(parameters[i]);
      const HeadValues logits = engine->logits(rows, stop);
      for (int k = 0; k < outputs; ++k) {
        const std::vector<double> values = make_readout(link, k)->values(logits);
        std::copy(values.begin(), values.end(), columns + rows.size() * (i * outputs + k));
      }
    });
    return result;
  }

  // The activations, or else the gates, of block number `from_one` in one replicate: samples by units.
  Rcpp::NumericMatrix unit_values(const Rcpp::List& replicate, int from_one, bool gates, const std::string& backend) {
    const std::unique_ptr<Engine> engine = backend_named(backend).make_engine(*problem);
    engine->set_parameters(as_parameters(replicate, problem->network));
    std::vector<float> values;
    run_jobs(1, 1, [&](int /*index*/, const StopFlag& stop) {
      values = engine->unit_values(all_rows(), from_one - 1, gates ? UnitValue::gate : UnitValue::activation, stop);
    });
    return {problem->inputs.samples(), problem->network.graph().blocks[from_one - 1].width, values.begin()};
  }

  // How far two backends are apart on this network, with the labels of a replicate and trained `weights`.
  Rcpp::NumericVector disagreement(const Rcpp::List& replicate, const Rcpp::List& weights, const std::string& tested,
                                   const std::string& reference) {
    const Disagreement found = libtorch_offer().compare_trained(problem, as_loss(replicate, *problem, link), readout(1),
                                                                as_parameters(weights, problem->network),
                                                                backend_named(tested), backend_named(reference));
    return {found.logits, found.gradients, found.attributions, found.adam};
  }

  std::shared_ptr<const Problem> problem;
  std::shared_ptr<const Readout> readout(int from_one) const {
    if (from_one < 1 || from_one > problem->network.graph().outputs) {
      throw std::invalid_argument("The network has no such output.");
    }
    return make_readout(link, from_one - 1);
  }

  Link link;

 private:
  std::vector<int> all_rows() const {
    std::vector<int> rows(problem->inputs.samples());
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
  }
};

// SHAP values of some rows of a network's inputs, against others as references. A place is a position, from 1, among
// all of a sample's attributions.
class RPropagator {
 public:
  RPropagator(const RNetwork& network, SEXP rows, SEXP references, bool with_edges, const std::string& backend,
              int output)
      : propagator_(network.problem, backend_named(backend).make_engine, as_indices(rows),
                    {{network.problem->network.graph(), with_edges}, as_indices(references), network.readout(output)}) {
  }

  Rcpp::List places() { return wrap_places(propagator_.layout(), propagator_.problem().network.graph()); }

  // Samples by places: the mean over the replicates.
  Rcpp::NumericMatrix by_sample(const Rcpp::List& replicates, SEXP places, int threads) {
    const Replicates parameters = as_replicates(replicates, propagator_.problem());
    const std::vector<int> wanted = as_indices(places);
    Rcpp::NumericMatrix result(propagator_.samples(), static_cast<int>(wanted.size()));
    double* cells = result.begin();
    const int parts = std::clamp(threads, 1, (propagator_.samples() + kTileSamples - 1) / kTileSamples);
    run_jobs(parts, threads, [&](int part, const StopFlag& stop) {
      propagator_.by_sample(parameters, wanted, part, parts, cells, stop);
    });
    return result;
  }

  // The `mean` over the samples, and the mean `magnitude`, each places by replicates.
  Rcpp::List by_replicate(const Rcpp::List& replicates, int threads) {
    const Replicates parameters = as_replicates(replicates, propagator_.problem());
    const std::size_t size = propagator_.layout().size();
    Rcpp::NumericMatrix mean(size, replicates.size());
    Rcpp::NumericMatrix magnitude(size, replicates.size());
    double* means = mean.begin();
    double* magnitudes = magnitude.begin();
    run_jobs(replicates.size(), threads, [&](int i, const StopFlag& stop) {
      propagator_.summarise(parameters[i], means + size * i, magnitudes + size * i, stop);
    });
    return Rcpp::List::create(Rcpp::Named("mean") = mean, Rcpp::Named("magnitude") = magnitude);
  }

  // For each sample, the value that its attributions start from: the mean over the replicates.
  std::vector<double> baselines(const Rcpp::List& replicates) {
    const Replicates parameters = as_replicates(replicates, propagator_.problem());
    std::vector<double> result;
    run_jobs(1, 1, [&](int /*index*/, const StopFlag& stop) { result = propagator_.baselines(parameters, stop); });
    return result;
  }

 private:
  Propagator propagator_;
};

// Replicates are added, then trained in the background while R polls.
class RTrainer {
 public:
  void add(const RNetwork& network, const Rcpp::List& replicate) {
    replicates_.push_back({network.problem, as_loss(replicate, *network.problem, network.link),
                           as_indices(replicate["train"]), as_indices(replicate["validation"]),
                           static_cast<std::uint64_t>(Rcpp::as<int>(replicate["seed"])),
                           as_settings(replicate["settings"])});
  }

  void start(const std::string& backend, int threads) {
    trainer_ = std::make_unique<Trainer>(replicates_, backend_named(backend), threads);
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
  Rcpp::class_<RNetwork>("Network")
      .constructor<Rcpp::List, Rcpp::List>()
      .method("predict", &RNetwork::predict)
      .method("disagreement", &RNetwork::disagreement)
      .method("unit_values", &RNetwork::unit_values);

  Rcpp::class_<RPropagator>("Propagator")
      .constructor<const RNetwork&, SEXP, SEXP, bool, std::string, int>()
      .method("places", &RPropagator::places)
      .method("baselines", &RPropagator::baselines)
      .method("by_sample", &RPropagator::by_sample)
      .method("by_replicate", &RPropagator::by_replicate);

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
