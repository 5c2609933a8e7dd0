#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/attribution.h"
#include "core/engine.h"

namespace tfgatenet {

// Attributions of some rows of a problem. They pass through a tile of samples at a time, so that memory is taken only
// for what the caller keeps. The methods may run on several threads at once, and their results do not depend on that.
//
// A sample is set against the references as if they had just its own sources. So a source that it lacks is attributed
// nothing, and its attributions add up to its value less a baseline that depends on which sources it has.
class Propagator {
 public:
  // Throws unless there are rows and references, all among the problem's samples.
  Propagator(std::shared_ptr<const Problem> problem, EngineFactory make_engine, const std::vector<int>& rows,
             const AttributionPlan& plan);

  const AttributionLayout& layout() const { return alike_[0].plan.layout; }
  const Problem& problem() const { return *problem_; }
  int samples() const { return samples_; }

  // Adds the mean over `replicates` of the attributions at `places` to `result`, a column-major matrix of samples by
  // places. It does so for the samples of part number `part` of `parts`.
  void by_sample(const std::vector<std::vector<float>>& replicates, const std::vector<int>& places, int part, int parts,
                 double* result, const StopFlag& stop) const;

  // Adds the mean over the samples of every attribution to `mean`, and that of its absolute value to `magnitude`.
  void summarise(const std::vector<float>& parameters, double* mean, double* magnitude, const StopFlag& stop) const;

  // For each sample, the mean over `replicates` of its references' mean value.
  std::vector<double> baselines(const std::vector<std::vector<float>>& replicates, const StopFlag& stop) const;

 private:
  // The samples that have the same sources, in a problem whose references have those too.
  struct Alike {
    std::vector<int> samples;  // Their positions among all.
    std::shared_ptr<const Problem> problem;
    std::vector<int> rows;
    AttributionPlan plan;

    int size() const { return static_cast<int>(samples.size()); }
    void match_references();

    // Of the samples from `first`, a tile at most.
    std::vector<float> attribute_tile(Engine& engine, int first, const StopFlag& stop) const;
  };

  std::shared_ptr<const Problem> problem_;
  EngineFactory make_engine_;
  int samples_;
  std::vector<Alike> alike_;
};

}  // namespace tfgatenet
