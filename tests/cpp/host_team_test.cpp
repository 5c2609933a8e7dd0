#include "cuda/host_team.h"

#include <gtest/gtest.h>

#include <functional>

namespace tfgatenet::cuda {
namespace {

struct TwoJobs {
  std::function<void(HostTeam&, int)> body;

  static Grid grid() { return {1, 2}; }
  void operator()(HostTeam& team, int /*member*/, int job) const { body(team, job); }
};

TEST(HostTeam, AddsUpTheLanes) {
  float sums[2] = {1, 0};
  HostTeam::run(TwoJobs{[&](HostTeam& team, int job) {
    team.add(sums, {Term(job, static_cast<float>(team.lane)), Term()});
  }});
  EXPECT_EQ(sums[0], 113);
  EXPECT_EQ(sums[1], 112);
}

TEST(HostTeam, RefusesWhatWouldRaceOrHangOnADevice) {
  float sums[2] = {};
  EXPECT_THROW(HostTeam::run(TwoJobs{[&](HostTeam& team, int) { team.add(sums, {Term(0, 1)}); }}), std::logic_error);
  const auto some_lanes = [&](HostTeam& team, int job) {
    if (team.lane < 5) {
      team.add(sums, {Term(job, 1)});
    }
  };
  EXPECT_THROW(HostTeam::run(TwoJobs{some_lanes}), std::logic_error);
}

}  // namespace
}  // namespace tfgatenet::cuda
