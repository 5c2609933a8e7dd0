#include "core/trainer.h"

#include <gtest/gtest.h>

#include <climits>

#include "tested_backends.h"

namespace tfgatenet {
namespace {

std::vector<Replicate> replicates_of(const Example& example, int count, int epochs) {
  Replicate replicate;
  replicate.problem = example.problem;
  replicate.loss = example.loss;
  replicate.train.assign(example.rows.begin() + 40, example.rows.end());
  replicate.validation.assign(example.rows.begin(), example.rows.begin() + 40);
  replicate.settings.epochs = replicate.settings.patience = epochs;
  replicate.settings.rate = 0.01;
  std::vector<Replicate> replicates(count, replicate);
  for (int i = 0; i < count; ++i) {
    replicates[i].seed = i;
  }
  return replicates;
}

void finish(Trainer& trainer) {
  while (!trainer.wait(0.001)) {
    EXPECT_LE(trainer.progress(), 1);
  }
}

TEST(Trainer, LearnsAndKeepsTheBestEpoch) {
  for (const std::string& name : graph_names()) {
    Example example(name, 200, 1);
    const std::vector<Replicate> replicates = replicates_of(example, 1, 30);
    Trainer trainer(replicates, cpu_backends().front(), 1);
    finish(trainer);
    const Trained& trained = trainer.result(0);
    example.parameters = trained.parameters;
    const std::vector<int>& rows = replicates[0].validation;
    const double score = example.loss->score(rows.data(), example.engine(cpu_backends().front())->logits(rows, false));
    EXPECT_EQ(score, trained.history[trained.best_epoch - 1].validation_score) << name;
    EXPECT_GT(score, 0.9) << name;
  }
}

TEST(Trainer, ThreadsChangeNothingAndSeedsDo) {
  const Example example("gated", 100, 1);
  Trainer one(replicates_of(example, 5, 4), cpu_backends().front(), 1);
  Trainer three(replicates_of(example, 5, 4), cpu_backends().front(), 3);
  finish(one);
  finish(three);
  for (int i = 0; i < 5; ++i) {
    EXPECT_EQ(one.result(i).parameters, three.result(i).parameters);
  }
  EXPECT_NE(one.result(0).parameters, one.result(1).parameters);
  EXPECT_EQ(three.progress(), 1);
}

TEST(Trainer, OneFailureSparesTheOthers) {
  std::vector<Replicate> replicates = replicates_of(Example("gated", 100, 1), 3, 3);
  replicates[0].settings.rate = 1e30;
  replicates[1].train.push_back(100);
  Trainer trainer(replicates, cpu_backends().front(), 2);
  finish(trainer);
  EXPECT_NE(trainer.error(0).find("diverged"), std::string::npos);
  EXPECT_NE(trainer.error(1).find("rows"), std::string::npos);
  EXPECT_EQ(trainer.error(2), "");
  EXPECT_EQ(trainer.result(2).history.size(), 3U);
}

// A device that takes large groups, and has the memory for `room` members.
Backend cramped(std::size_t room) {
  Backend backend = cpu_backends().front();
  backend.group_size = 100;
  backend.on_gpu = true;
  backend.make_group = [room, make = backend.make_group](const std::vector<const Replicate*>& replicates, int threads) {
    return replicates.size() <= room ? make(replicates, threads) : throw std::bad_alloc();
  };
  return backend;
}

TEST(Trainer, AJobTooLargeForTheDeviceRunsInChunks) {
  const std::vector<Replicate> replicates = replicates_of(Example("gated", 100, 1), 5, 3);
  Trainer roomy(replicates, cpu_backends().front(), 1);
  Trainer chunked(replicates, cramped(1), 1);
  Trainer hopeless(replicates, cramped(0), 1);
  finish(roomy);
  finish(chunked);
  finish(hopeless);
  for (int i = 0; i < 5; ++i) {
    EXPECT_TRUE(chunked.succeeded(i));
    EXPECT_EQ(chunked.result(i).parameters, roomy.result(i).parameters);
    EXPECT_EQ(hopeless.error(i), "Out of GPU memory.");
  }
}

TEST(Groups, HoldReplicatesOfOneShapeInEvenParts) {
  const Example example("gated", 100, 1);
  std::vector<Replicate> replicates = replicates_of(example, 6, 3);
  replicates[1].problem = example.variant(1).problem;
  replicates[2].problem = Example("no_gate", 100, 1).problem;
  EXPECT_EQ(form_groups(replicates, 4), (std::vector<std::vector<int>>{{0, 1}, {3, 4, 5}, {2}}));
}

TEST(Groups, WithPaddingHoldFoldsThatKeepOtherFeatures) {
  const Example example("no_tf", 100, 1);
  std::vector<Replicate> replicates = replicates_of(example, 3, 3);
  const auto widened = [&](int block) {
    Graph graph = example.problem->network.graph();
    ++graph.blocks[block].width;
    return std::make_shared<Problem>(graph, Inputs(Source(100, graph.features(0), graph.channels[0], {})));
  };
  replicates[1].problem = widened(0);
  replicates[2].problem = widened(1);
  EXPECT_EQ(form_groups(replicates, 4, true), (std::vector<std::vector<int>>{{0, 1}, {2}}));
  EXPECT_EQ(form_groups(replicates, 4, false).size(), 3U);
}

TEST(Workers, SharedOutJobsRunOnceAndTheirErrorsArrive) {
  std::vector<int> runs(100);
  share_out(100, 3, [&](int index) { ++runs[index]; });
  EXPECT_EQ(runs, std::vector<int>(100, 1));
  EXPECT_THROW(share_out(100, 3, [](int index) { index == 77 ? throw std::bad_alloc() : void(); }), std::bad_alloc);
}

TEST(Trainer, DestructionEndsAnEndlessRun) {
  Trainer trainer(replicates_of(Example("gated", 100, 1), 4, INT_MAX), cpu_backends().front(), 2);
  EXPECT_FALSE(trainer.wait(0.02));
}

}  // namespace
}  // namespace tfgatenet
