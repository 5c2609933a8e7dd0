// What check.py asks of the engines. Each job prints a line of numbers.
//   measure backends
//   measure parity BACKEND [PROBLEM]   logits, gradients, attributions, Adam; and, on the examples, training
//   measure quick BACKEND              the self-check, for compute-sanitizer
//   measure speed BACKEND PROBLEM REPLICATES EPOCHS   replicate-epochs per second; the backend may be "cpu"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <thread>

#include "core/trainer.h"
#include "cpu/engines.h"
#include "parity/parity.h"
#include "problem_file.h"
#include "torch/offer.h"

namespace tfgatenet {
namespace {

using Arguments = std::vector<std::string>;

Backend find_backend(const Offer& offer, const std::string& name) {
  for (const Backend& backend : offer.backends) {
    if (backend.name == name) {
      return backend;
    }
  }
  return name == "cpu" ? cpu_backends()[0] : throw std::runtime_error("No backend " + name + ": " + offer.why_not_cuda);
}

void print(const Disagreement& found) {
  std::cout << found.logits << ' ' << found.gradients << ' ' << found.attributions << ' ' << found.adam;
}

void parity_on_examples(const Backend& backend) {
  Arguments graphs = graph_names();
  for (const std::string& name : outcome_names()) {
    graphs.push_back(name);
  }
  Disagreement found;
  double training = 0;
  for (const std::string& graph : graphs) {
    for (const int seed : {1, 2}) {
      found.include(compare(Example(graph, 100 * seed - 50, seed), backend, cpu_backends()[0]));
    }
    training = std::max(training, compare_training(graph, backend, cpu_backends()[0]));
  }
  print(found);
  std::cout << ' ' << training;
}

double seconds_to_train(Replicate replicate, const Backend& backend, int count, int epochs) {
  replicate.settings.epochs = replicate.settings.patience = epochs;
  std::vector<Replicate> replicates(count, replicate);
  for (int i = 0; i < count; ++i) {
    replicates[i].seed = i + 1;
  }
  const auto started = std::chrono::steady_clock::now();
  Trainer trainer(replicates, backend, static_cast<int>(std::thread::hardware_concurrency()));
  while (!trainer.wait(1)) {
  }
  for (int i = 0; i < count; ++i) {
    if (!trainer.succeeded(i)) {
      throw std::runtime_error(trainer.error(i));
    }
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
}

// The time includes setting up, though not a device's very first use.
double speed(const Replicate& replicate, const Backend& backend, int count, int epochs) {
  seconds_to_train(replicate, backend, count, 1);
  return count * epochs / seconds_to_train(replicate, backend, count, epochs);
}

void run(const Arguments& arguments) {
  Offer offer;
  tfgatenet_offer(&offer);
  const std::string& job = arguments.at(0);
  if (job == "backends") {
    for (const Backend& backend : offer.backends) {
      std::cout << backend.name << ' ';
    }
    return;
  }
  const Backend backend = find_backend(offer, arguments.at(1));
  if (job == "quick") {
    const std::string refusal = reason_to_refuse(backend, cpu_backends()[0]);
    std::cout << (refusal.empty() ? "agrees" : throw std::runtime_error(refusal));
  } else if (job == "parity" && arguments.size() == 2) {
    parity_on_examples(backend);
  } else if (job == "parity") {
    const Replicate replicate = ProblemFile(arguments.at(2)).replicate();
    print(compare({replicate.problem, replicate.loss, 1}, backend, cpu_backends()[0]));
  } else {
    const Replicate replicate = ProblemFile(arguments.at(2)).replicate();
    std::cout << speed(replicate, backend, std::stoi(arguments.at(3)), std::stoi(arguments.at(4)));
  }
}

}  // namespace
}  // namespace tfgatenet

int main(int count, char** words) {
  try {
    tfgatenet::run({words + 1, words + count});
    std::cout << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
