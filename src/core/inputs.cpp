#include "core/inputs.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace tfgatenet {

Inputs::Inputs(std::vector<Source> sources) : sources_(std::move(sources)) {
  const auto differs = [this](const Source& source) { return source.samples() != samples(); };
  if (sources_.empty() || std::any_of(sources_.begin(), sources_.end(), differs)) {
    throw std::invalid_argument("The inputs need sources with the same number of samples.");
  }
}

Inputs::Inputs(Source source) { sources_.push_back(std::move(source)); }

bool Inputs::has_rows(const std::vector<int>& rows) const {
  return !rows.empty() &&
         std::all_of(rows.begin(), rows.end(), [this](int row) { return row >= 0 && row < samples(); });
}

std::vector<bool> Inputs::sources_of(int row) const {
  std::vector<bool> had(sources_.size());
  std::transform(sources_.begin(), sources_.end(), had.begin(), [row](const Source& it) { return it.has(row); });
  return had;
}

Inputs Inputs::select(const std::vector<int>& rows, const std::vector<bool>& sources) const {
  std::vector<Source> selected;
  selected.reserve(sources_.size());
  for (std::size_t index = 0; index < sources_.size(); ++index) {
    selected.push_back(sources_[index].select(rows, sources[index]));
  }
  return Inputs(std::move(selected));
}

}  // namespace tfgatenet
