#include "core/trainer.h"

#include <algorithm>
#include <cmath>
#include <new>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/tempering.h"

namespace tfgatenet {

struct Trainer::Member {
  int index;
  Schedule schedule;
  HeadValues best_logits;
};

Trainer::Trainer(std::vector<Replicate> replicates, Backend backend, int threads)
    : replicates_(std::move(replicates)),
      backend_(std::move(backend)),
      threads_in_group_(backend_.on_gpu ? threads : 1),
      groups_(form_groups(replicates_, backend_.group_size, backend_.pads)),
      states_(replicates_.size()),
      workers_(static_cast<int>(groups_.size()), backend_.on_gpu ? 1 : threads,
               [this](int group, const StopFlag& stop) { train_in_chunks(groups_[group], stop); }) {}

// When the device is full, those that have not ended start again, half of them at a time.
void Trainer::train_in_chunks(std::vector<int> indices, const StopFlag& stop) {
  std::string error;
  bool full = false;
  try {
    train_together(indices, stop);
    return;
  } catch (const std::bad_alloc&) {
    error = backend_.on_gpu ? "Out of GPU memory." : "Out of memory.";
    full = true;
  } catch (const std::exception& failure) {
    error = failure.what();
  }
  indices.erase(std::remove_if(indices.begin(), indices.end(), [this](int i) { return !is_open(i); }), indices.end());
  if (full && indices.size() > 1) {
    const auto middle = indices.begin() + indices.size() / 2;
    train_in_chunks({indices.begin(), middle}, stop);
    train_in_chunks({middle, indices.end()}, stop);
    return;
  }
  for (const int index : indices) {
    states_[index].error = error;
  }
}

std::vector<Trainer::Member> Trainer::enrol(const std::vector<int>& indices) {
  std::vector<Member> members;
  for (const int index : indices) {
    const Replicate& replicate = replicates_[index];
    const Inputs& inputs = replicate.problem->inputs;
    try {
      if (!inputs.has_rows(replicate.train) || !inputs.has_rows(replicate.validation)) {
        throw std::invalid_argument("Training and validation each need rows of the inputs.");
      }
      members.push_back({index, {replicate.settings, replicate.train, replicate.seed}, {}});
      members.back().schedule.plan_epoch();
    } catch (const std::invalid_argument& failure) {
      states_[index].error = failure.what();
    }
  }
  return members;
}

void Trainer::train_together(const std::vector<int>& indices, const StopFlag& stop) {
  std::vector<Member> members = enrol(indices);
  std::vector<const Replicate*> replicates(members.size());
  std::transform(members.begin(), members.end(), replicates.begin(),
                 [this](const Member& member) { return &replicates_[member.index]; });
  const std::unique_ptr<Group> group =
      members.empty() || stop ? nullptr : backend_.make_group(replicates, threads_in_group_);
  while (group) {
    const int count = static_cast<int>(members.size());
    std::vector<const EpochPlan*> plans(count);
    std::transform(members.begin(), members.end(), plans.begin(), [](Member& it) { return &it.schedule.plan(); });
    const std::vector<double> losses = group->train(plans, stop);
    std::vector<HeadValues> logits = group->validate(stop);
    if (stop) {
      return;
    }
    share_out(count, threads_in_group_, [&](int m) { record(members[m], losses[m], std::move(logits[m])); });
    std::vector<int> improved;
    std::vector<int> ended;
    std::vector<int> going_on;
    for (int m = 0; m < count; ++m) {
      const Schedule& schedule = members[m].schedule;
      if (is_open(members[m].index)) {
        (schedule.finished() ? ended : going_on).push_back(m);
      }
      if (schedule.best_epoch() == static_cast<int>(schedule.history().size())) {
        improved.push_back(m);
      }
    }
    if (!improved.empty()) {
      group->keep(improved);
    }
    share_out(static_cast<int>(ended.size()), threads_in_group_,
              [&](int i) { finish(members[ended[i]], group->kept(ended[i])); });
    std::vector<Member> left;
    left.reserve(going_on.size());
    for (const int m : going_on) {
      left.push_back(std::move(members[m]));
    }
    if (left.empty()) {
      return;
    }
    if (left.size() < members.size()) {
      group->retain(going_on);
    }
    members = std::move(left);
  }
}

// Also plans the next epoch.
void Trainer::record(Member& member, double train_loss, HeadValues logits) {
  const Replicate& replicate = replicates_[member.index];
  State& state = states_[member.index];
  const std::vector<float> heads = replicate.problem->network.graph().head_weights();
  const double per_head = 1 / std::accumulate(heads.begin(), heads.end(), 0.0);
  HeadValues unused_gradient;
  const double loss = replicate.loss->evaluate(replicate.validation.data(), logits, unused_gradient);
  const double score = std::isfinite(loss) ? replicate.loss->score(replicate.validation.data(), logits) : 0;
  bool best = false;
  try {
    best = member.schedule.record(train_loss * per_head, loss * per_head, score);
  } catch (const std::runtime_error& divergence) {
    state.error = divergence.what();
  }
  if (best) {
    member.best_logits = std::move(logits);
  }
  state.least_remaining = member.schedule.least_remaining();
  state.done = static_cast<int>(member.schedule.history().size());
  member.schedule.plan_epoch();
}

void Trainer::finish(const Member& member, std::vector<float> parameters) {
  const Replicate& replicate = replicates_[member.index];
  if (replicate.settings.tempered) {
    const float factor = best_logit_scale(*replicate.loss, replicate.validation, member.best_logits);
    scale_heads(replicate.problem->network, factor, parameters);
  }
  states_[member.index].result = {std::move(parameters), member.schedule.best_epoch(), member.schedule.history()};
  states_[member.index].succeeded = true;
}

double Trainer::progress() const {
  double done = 0;
  double expected = 0;
  int started = 0;
  for (const State& replicate : states_) {
    const int epochs = replicate.done;
    if (epochs > 0) {
      done += epochs;
      expected += epochs + replicate.least_remaining;
      ++started;
    }
  }
  // Replicates that have not started are taken to last as long as those that have.
  return started == 0 ? 0 : done / expected * started / static_cast<double>(states_.size());
}

}  // namespace tfgatenet
