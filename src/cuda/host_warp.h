#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>
#include <vector>

#include "core/batch.h"

namespace tfgatenet::cuda {

// A warp whose lanes take turns. It holds their sums back until the last lane has run.
class HostWarp {
 public:
  int lane = 0;

  template <class Body>
  static void run(const Body& body) {
    HostWarp warp;
    std::vector<std::pair<const float*, int>> writers;
    for (int job = 0; job < body.jobs(); ++job) {
      warp.sums_.clear();
      for (warp.lane = 0; warp.lane < kTileSamples; ++warp.lane) {
        warp.calls_ = 0;
        body(warp, job);
        require_convergence(warp.calls_ == warp.sums_.size());
      }
      for (Sum& sum : warp.sums_) {
        *sum.place += total(sum.values);
        writers.emplace_back(sum.place, job);
      }
    }
    std::sort(writers.begin(), writers.end());
    const auto clash = [](const auto& a, const auto& b) { return a.first == b.first && a.second != b.second; };
    if (std::adjacent_find(writers.begin(), writers.end(), clash) != writers.end()) {
      throw std::logic_error("Two warps add to one place.");
    }
  }

  void add(float* place, float value) {
    if (lane == 0) {
      sums_.push_back({place, {}});
    }
    require_convergence(calls_ < sums_.size() && sums_[calls_].place == place);
    sums_[calls_++].values[lane] = value;
  }

 private:
  using Lanes = std::array<float, kTileSamples>;

  struct Sum {
    float* place;
    Lanes values;
  };

  static void require_convergence(bool holds) {
    if (!holds) {
      throw std::logic_error("The lanes of a warp do not make the same sums.");
    }
  }

  static float total(Lanes& values) {
    for (int distance = kTileSamples / 2; distance > 0; distance /= 2) {
      for (int i = 0; i < distance; ++i) {
        values[i] += values[i + distance];
      }
    }
    return values[0];
  }

  std::vector<Sum> sums_;
  std::size_t calls_ = 0;
};

}  // namespace tfgatenet::cuda
