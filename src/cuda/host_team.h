#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>
#include <vector>

#include "cuda/team.h"

namespace tfgatenet::cuda {

// A team whose lanes take turns. It holds their sums back until the last lane has run.
class HostTeam {
 public:
  int lane = 0;

  template <class Body>
  static void run(const Body& body) {
    HostTeam team;
    const Grid grid = body.grid();
    for (int member = 0; member < grid.members; ++member) {
      for (int job = 0; job < grid.jobs; ++job) {
        if constexpr (kRunsInTeams<Body>) {
          team.run_job(body, member, job);
        } else {
          body(member, job);
        }
      }
    }
    team.require_one_writer();
  }

  template <int count>
  void add(float* base, const Term (&terms)[count]) {
    static_assert(count == 1 || count == 2 || count == 4);
    for (const Term& term : terms) {
      float* place = term.place < 0 ? nullptr : base + term.place;
      if (lane == 0) {
        sums_.push_back({place, {}});
      }
      require_convergence(calls_ < sums_.size() && sums_[calls_].place == place);
      sums_[calls_++].values[lane] = term.value;
    }
  }

 private:
  using Lanes = std::array<float, kLanes>;

  struct Sum {
    float* place;
    Lanes values;
  };

  template <class Body>
  void run_job(const Body& body, int member, int job) {
    sums_.clear();
    for (lane = 0; lane < kLanes; ++lane) {
      calls_ = 0;
      body(*this, member, job);
      require_convergence(calls_ == sums_.size());
    }
    for (Sum& sum : sums_) {
      if (sum.place != nullptr) {
        *sum.place += total(sum.values);
        writers_.emplace_back(sum.place, jobs_run_);
      }
    }
    ++jobs_run_;
  }

  void require_one_writer() {
    std::sort(writers_.begin(), writers_.end());
    const auto clash = [](const auto& a, const auto& b) { return a.first == b.first && a.second != b.second; };
    if (std::adjacent_find(writers_.begin(), writers_.end(), clash) != writers_.end()) {
      throw std::logic_error("Two teams add to one place.");
    }
  }

  static void require_convergence(bool holds) {
    if (!holds) {
      throw std::logic_error("The lanes of a team do not make the same sums.");
    }
  }

  static float total(Lanes& values) {
    for (int distance = kLanes / 2; distance > 0; distance /= 2) {
      for (int i = 0; i < distance; ++i) {
        values[i] += values[i + distance];
      }
    }
    return values[0];
  }

  std::vector<Sum> sums_;
  std::size_t calls_ = 0;
  std::vector<std::pair<const float*, Index>> writers_;
  Index jobs_run_ = 0;
};

}  // namespace tfgatenet::cuda
