#include "parity/parity.h"

#include <gtest/gtest.h>

#include <cmath>
#include <stdexcept>

#include "tested_backends.h"

namespace tfgatenet {
namespace {

// Computes a network with a slightly different gate.
Backend with_temperature_times(float factor) {
  auto problems = std::make_shared<std::vector<std::unique_ptr<Problem>>>();
  return one_at_a_time("faulty", [=](const Problem& problem) {
    Graph graph = problem.network.graph();
    graph.gate.temperature *= factor;
    return cpu_backends()[0].make_engine(*problems->emplace_back(std::make_unique<Problem>(graph, problem.inputs)));
  });
}

TEST(Parity, InstructionSetsAgreeOnEveryOutcome) {
  for (const std::string& name : outcome_names()) {
    for (const Backend& backend : tested_backends()) {
      EXPECT_LE(compare(Example(name, 80, 1), backend, cpu_backends().back()).worst(), kParityTolerance) << name;
      EXPECT_LE(compare_training(name, backend, cpu_backends().back()), kParityTolerance) << name;
    }
  }
}

TEST(SelfCheck, RefusesADeviceThatIsSlightlyWrong) {
  EXPECT_EQ(reason_to_refuse(with_temperature_times(1), cpu_backends().back()), "");
  EXPECT_NE(reason_to_refuse(with_temperature_times(1.001F), cpu_backends().back()).find("differs"), std::string::npos);
}

TEST(SelfCheck, RefusesADeviceThatFails) {
  const Backend broken = one_at_a_time(
      "broken", [](const Problem&) -> std::unique_ptr<Engine> { throw std::runtime_error("no kernel image"); });
  EXPECT_NE(reason_to_refuse(broken, cpu_backends()[0]).find("no kernel image"), std::string::npos);
}

TEST(Parity, NotANumberNeverAgrees) {
  Example example("plain", 40, 1);
  example.parameters[0] = NAN;
  EXPECT_GT(compare(example, cpu_backends()[0], cpu_backends()[0]).logits, kParityTolerance);
}

}  // namespace
}  // namespace tfgatenet
