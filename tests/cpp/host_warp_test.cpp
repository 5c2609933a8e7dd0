#include "cuda/host_warp.h"

#include <gtest/gtest.h>

#include <functional>

namespace tfgatenet::cuda {
namespace {

struct TwoJobs {
  std::function<void(HostWarp&, int)> body;

  static int jobs() { return 2; }
  void operator()(HostWarp& warp, int job) const { body(warp, job); }
};

TEST(HostWarp, AddsUpTheLanes) {
  float sums[2] = {1, 0};
  HostWarp::run(TwoJobs{[&](HostWarp& warp, int job) { warp.add(sums + job, static_cast<float>(warp.lane)); }});
  EXPECT_EQ(sums[0], 497);
  EXPECT_EQ(sums[1], 496);
}

TEST(HostWarp, RefusesWhatWouldRaceOrHangOnADevice) {
  float sums[2] = {};
  EXPECT_THROW(HostWarp::run(TwoJobs{[&](HostWarp& warp, int) { warp.add(sums, 1); }}), std::logic_error);
  const auto some_lanes = [&](HostWarp& warp, int job) {
    if (warp.lane < 5) {
      warp.add(sums + job, 1);
    }
  };
  EXPECT_THROW(HostWarp::run(TwoJobs{some_lanes}), std::logic_error);
}

}  // namespace
}  // namespace tfgatenet::cuda
