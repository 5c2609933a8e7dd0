#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/attribution.h"
#include "core/engine.h"

namespace tfgatenet {

// Attributions of some rows of a problem. They pass through a tile of samples at a time, so that memory is taken only
// for what the caller keeps. The methods may run on several threads at once, and their results do not depend on that.
class Propagator {
 public:
  // Throws unless there are rows and references, all among the problem's samples.
  Propagator(std::shared_ptr<const Problem> problem, EngineFactory make_engine, std::vector<int> rows,
             AttributionPlan plan);

  const AttributionLayout& layout() const { return plan_.layout; }
  const Problem& problem() const { return *problem_; }
  int samples() const { return static_cast<int>(rows_.size()); }

  // Adds the mean over `replicates` of the attributions at `places` to `result`, a column-major matrix of samples by
  // places. It does so for the samples of part number `part` of `parts`.
  void by_sample(const std::vector<std::vector<float>>& replicates, const std::vector<int>& places, int part, int parts,
                 double* result, const StopFlag& stop) const;

  // Adds the mean over the samples of every attribution to `mean`, and that of its absolute value to `magnitude`.
  void summarise(const std::vector<float>& parameters, double* mean, double* magnitude, const StopFlag& stop) const;

 private:
  // Of the samples from `first`, a tile at most.
  std::vector<float> attribute_tile(Engine& engine, int first, const StopFlag& stop) const;

  std::shared_ptr<const Problem> problem_;
  EngineFactory make_engine_;
  std::vector<int> rows_;
  AttributionPlan plan_;
};

}  // namespace tfgatenet
