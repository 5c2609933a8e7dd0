#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/attribution.h"
#include "core/batch.h"
#include "core/inputs.h"
#include "core/loss.h"
#include "core/network.h"

namespace tfgatenet {

// Set by another thread to end work early. What a stopped call returns means nothing.
using StopFlag = std::atomic<bool>;

struct EpochPlan {
  std::vector<Batch> batches;
  float rate = 0;
};

enum class UnitValue { activation, gate };

// One network's parameters and optimiser state on a device, over fixed inputs. Work crosses this boundary an epoch at
// a time, so that a device need not hand anything back between steps. Parameters are in Network's layout.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual void set_parameters(const std::vector<float>& parameters) = 0;
  virtual std::vector<float> parameters() const = 0;

  // One Adam step for each batch. Returns the mean loss of a sample, without the gate penalty.
  virtual double train(const EpochPlan& plan, const Loss& loss, const StopFlag& stop) = 0;

  // The gradient of the loss plus the gate penalty, by which engines are checked against each other.
  virtual std::vector<float> gradient(const Batch& batch, const Loss& loss) = 0;

  // One Adam step along a given gradient, likewise.
  virtual void step(const std::vector<float>& gradient, float rate) = 0;

  // With no dropout. A sample's logits do not depend on the other rows.
  virtual HeadValues logits(const std::vector<int>& rows, const StopFlag& stop) = 0;

  // With no dropout, unit by unit with the rows side by side. Throws for genes, and for gates that the block lacks.
  virtual std::vector<float> unit_values(const std::vector<int>& rows, int block, UnitValue kind,
                                         const StopFlag& stop) = 0;

  // Row after row, each in the plan's layout. A row's attributions do not depend on the other rows.
  // The rows and the references must all have the same sources, which Propagator sees to.
  virtual std::vector<float> attribute(const std::vector<int>& rows, const AttributionPlan& plan,
                                       const StopFlag& stop) = 0;
};

// A network with inputs of its shape.
struct Problem {
  Problem(Graph graph, Inputs values);

  Network network;
  Inputs inputs;
};

// The problem must outlive the engine.
using EngineFactory = std::function<std::unique_ptr<Engine>(const Problem&)>;

}  // namespace tfgatenet
