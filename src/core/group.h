#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/engine.h"
#include "core/loss.h"
#include "core/schedule.h"

namespace tfgatenet {

// The unit of work. Seeds, folds and permutations are all lists of these. Its result depends on nothing else.
struct Replicate {
  std::shared_ptr<const Problem> problem;
  std::shared_ptr<const Loss> loss;
  std::vector<int> train;
  std::vector<int> validation;
  std::uint64_t seed = 0;
  TrainingSettings settings;
};

// Replicates that train in step on one device, from their initial parameters. Lists have an item for each member.
class Group {
 public:
  virtual ~Group() = default;

  // An epoch. Returns the mean loss of a sample, as Engine::train() does.
  virtual std::vector<double> train(const std::vector<const EpochPlan*>& plans, const StopFlag& stop) = 0;

  // Moves the average of the weights over the epochs, and returns its logits for the validation rows.
  virtual std::vector<HeadValues> validate(const StopFlag& stop) = 0;

  // Sets aside the weights that these members were last validated with.
  virtual void keep(const std::vector<int>& members) = 0;
  virtual std::vector<float> kept(int member) const = 0;  // Several threads may call it at once.

  // Goes on with these members only, numbered in this order.
  virtual void retain(const std::vector<int>& members) = 0;
};

// The items of a list that belong to these members.
template <class T>
std::vector<T> picked(const std::vector<T>& list, const std::vector<int>& members) {
  std::vector<T> items(members.size());
  std::transform(members.begin(), members.end(), items.begin(), [&list](int member) { return list[member]; });
  return items;
}

// The replicates must outlive the group, which may use `threads` to set up. Any call may throw std::bad_alloc when the
// device is full.
using GroupFactory = std::function<std::unique_ptr<Group>(const std::vector<const Replicate*>&, int threads)>;

// One way to run networks.
struct Backend {
  std::string name;
  EngineFactory make_engine;
  GroupFactory make_group;
  int group_size = 1;  // At most.
  bool on_gpu = false;
  bool pads = false;  // Whether the graphs of a group may differ in their numbers of features and edges.
};

// Its groups are single replicates, each with an engine of its own.
Backend one_at_a_time(std::string name, const EngineFactory& make_engine);

// Whether two replicates can share a group. Inputs, labels, the ends of edges, penalties and schedules may all differ.
bool can_share_group(const Replicate& a, const Replicate& b, bool padded);

// The positions of the `replicates`, in as few groups of at most `size` as they fit in.
std::vector<std::vector<int>> form_groups(const std::vector<Replicate>& replicates, int size, bool padded = false);

}  // namespace tfgatenet
