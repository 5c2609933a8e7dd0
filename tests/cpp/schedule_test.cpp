#include "core/schedule.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <set>

namespace tfgatenet {
namespace {

Schedule schedule_of(int samples, const TrainingSettings& settings = {}) {
  std::vector<int> rows(samples);
  std::iota(rows.begin(), rows.end(), 0);
  return {settings, rows, 1};
}

std::vector<int> batch_sizes(int samples) {
  Schedule schedule = schedule_of(samples);
  std::vector<int> sizes;
  std::set<int> seen;
  for (const Batch& batch : schedule.plan_epoch().batches) {
    sizes.push_back(batch.size);
    seen.insert(batch.rows, batch.rows + batch.size);
  }
  EXPECT_EQ(static_cast<int>(seen.size()), samples);
  return sizes;
}

TEST(Schedule, ALoneLastSampleJoinsTheBatchBefore) {
  EXPECT_EQ(batch_sizes(65), (std::vector<int>{32, 33}));
  EXPECT_EQ(batch_sizes(66), (std::vector<int>{32, 32, 2}));
  EXPECT_EQ(batch_sizes(64), (std::vector<int>{32, 32}));
}

TEST(Schedule, HalvesOnAPlateauAndStopsAfterItsPatience) {
  Schedule schedule = schedule_of(10);
  for (int epoch = 1; !schedule.finished(); ++epoch) {
    EXPECT_EQ(schedule.record(1, 1.0 / epoch, std::min(epoch, 3)), epoch <= 3);
  }
  EXPECT_EQ(schedule.best_epoch(), 3);
  ASSERT_EQ(schedule.history().size(), 43U);
  EXPECT_EQ(schedule.history()[12].rate, 1e-3);
  EXPECT_EQ(schedule.history()[13].rate, 5e-4);
  EXPECT_EQ(schedule.history()[42].rate, 1.25e-4);
}

TEST(Schedule, StepsByTheCalendarDownToItsFloor) {
  TrainingSettings settings;
  settings.epochs = 120;
  settings.rate_on_plateau = false;
  Schedule schedule = schedule_of(10, settings);
  for (int epoch = 1; !schedule.finished(); ++epoch) {
    schedule.record(1, 1, epoch);
  }
  EXPECT_EQ(schedule.history()[10].rate, 5e-4);
  EXPECT_EQ(schedule.history().at(119).rate, 1e-6);
}

TEST(Schedule, CanFollowTheLossInPlaceOfTheScore) {
  TrainingSettings settings;
  settings.follow_loss = true;
  Schedule schedule = schedule_of(10, settings);
  schedule.record(1, 0.5, 0.9);
  EXPECT_TRUE(schedule.record(1, 0.4, 0.8));
  EXPECT_FALSE(schedule.record(1, 0.45, 1));
}

TEST(Schedule, DivergenceThrows) {
  EXPECT_THROW(schedule_of(10).record(NAN, 1, 0), std::runtime_error);
  EXPECT_THROW(schedule_of(10).record(1, INFINITY, 0), std::runtime_error);
}

}  // namespace
}  // namespace tfgatenet
