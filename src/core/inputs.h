#pragma once

#include <vector>

#include "core/source.h"

namespace tfgatenet {

// The sources of a problem, such as its assays, over the same samples.
class Inputs {
 public:
  // Throws unless there are some, all with as many samples.
  explicit Inputs(std::vector<Source> sources);
  explicit Inputs(Source source);

  int samples() const { return sources_[0].samples(); }
  int sources() const { return static_cast<int>(sources_.size()); }
  const Source& source(int index) const { return sources_[index]; }

  // Whether there are any `rows`, and all are samples.
  bool has_rows(const std::vector<int>& rows) const;

  // For each source, whether the sample has it.
  std::vector<bool> sources_of(int row) const;

  // The samples `rows`, as if each had just these `sources`. One that a sample gains is all 0.
  Inputs select(const std::vector<int>& rows, const std::vector<bool>& sources) const;

 private:
  std::vector<Source> sources_;
};

}  // namespace tfgatenet
