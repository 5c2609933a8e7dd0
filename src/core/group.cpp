#include "core/group.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace tfgatenet {
namespace {

class SingleReplicate final : public Group {
 public:
  SingleReplicate(const Replicate& replicate, std::unique_ptr<Engine> engine)
      : replicate_(replicate), engine_(std::move(engine)) {
    engine_->set_parameters(replicate.problem->network.initial_parameters(replicate.seed));
  }

  std::vector<double> train(const std::vector<const EpochPlan*>& plans, const StopFlag& stop) override {
    return {engine_->train(*plans[0], *replicate_.loss, stop)};
  }

  std::vector<HeadValues> validate(const StopFlag& stop) override {
    if (replicate_.settings.averaging == 0) {
      return {engine_->logits(replicate_.validation, stop)};
    }
    const std::vector<float> newest = engine_->parameters();
    const float memory = average_.empty() ? 0 : replicate_.settings.averaging;
    average_.resize(newest.size());
    for (std::size_t i = 0; i < newest.size(); ++i) {
      average_[i] = memory * average_[i] + (1 - memory) * newest[i];
    }
    engine_->set_parameters(average_);
    std::vector<HeadValues> logits{engine_->logits(replicate_.validation, stop)};
    engine_->set_parameters(newest);
    return logits;
  }

  void keep(const std::vector<int>& /*members*/) override {
    kept_ = average_.empty() ? engine_->parameters() : average_;
  }
  std::vector<float> kept(int /*member*/) const override { return kept_; }
  void retain(const std::vector<int>& /*members*/) override {}

 private:
  const Replicate& replicate_;
  std::unique_ptr<Engine> engine_;
  std::vector<float> average_;
  std::vector<float> kept_;
};

// Features are padded in to the first block of a lone source. They stay at 0, which only a linear block is sure to pass
// over.
bool can_be_padded(const Graph& graph) {
  if (graph.sources() > 1 || graph.blocks[0].kind == BlockKind::direct) {
    return false;
  }
  return std::all_of(graph.blocks.begin(), graph.blocks.end(), [](const Block& block) {
    const bool linear = block.kind == BlockKind::masked || block.kind == BlockKind::dense;
    return linear || std::count(block.inputs.begin(), block.inputs.end(), 0) == 0;
  });
}

// What `padded` leaves free counts as 0.
auto shape_of(const Block& block, const Block& input, bool padded) {
  const bool direct = block.kind == BlockKind::direct;
  const bool on_features = &block == &input || (direct && block.first_feature == 0 && block.edges.size() == 0);
  return std::make_tuple(block.kind, padded && on_features ? 0 : block.width, block.inputs,
                         padded ? std::min(block.edges.size(), 1) : block.edges.size(), block.gated, block.biased,
                         block.factored, block.activation, block.shares, block.dropout, block.head_weight, block.source,
                         block.first_feature > 0, block.first_feature > 0 ? block.first_feature - input.width : 0);
}

auto shape_of(const Graph& graph) {
  return std::make_tuple(graph.channels, graph.summed, graph.outputs, graph.gate.temperature, graph.gate.mean_penalty,
                         graph.gate.entropy_penalty, graph.blocks.size());
}

}  // namespace

Backend one_at_a_time(std::string name, const EngineFactory& make_engine) {
  return {std::move(name), make_engine,
          [make_engine](const std::vector<const Replicate*>& replicates, int /*threads*/) {
            return std::make_unique<SingleReplicate>(*replicates[0], make_engine(*replicates[0]->problem));
          }};
}

bool can_share_group(const Replicate& a, const Replicate& b, bool padded) {
  const Graph& first = a.problem->network.graph();
  const Graph& second = b.problem->network.graph();
  padded = padded && can_be_padded(first);
  return a.loss->kind() == b.loss->kind() && shape_of(first) == shape_of(second) &&
         std::equal(first.blocks.begin(), first.blocks.end(), second.blocks.begin(),
                    [&](const Block& one, const Block& other) {
                      return shape_of(one, first.blocks[0], padded) == shape_of(other, second.blocks[0], padded);
                    });
}

std::vector<std::vector<int>> form_groups(const std::vector<Replicate>& replicates, int size, bool padded) {
  std::vector<std::vector<int>> alike;
  for (int index = 0; index < static_cast<int>(replicates.size()); ++index) {
    const auto fits = [&](const std::vector<int>& set) {
      return can_share_group(replicates[set[0]], replicates[index], padded);
    };
    const auto found = size > 1 ? std::find_if(alike.begin(), alike.end(), fits) : alike.end();
    (found == alike.end() ? alike.emplace_back() : *found).push_back(index);
  }
  std::vector<std::vector<int>> groups;
  for (const std::vector<int>& set : alike) {
    const std::size_t parts = (set.size() + size - 1) / size;
    for (std::size_t part = 0; part < parts; ++part) {
      groups.emplace_back(set.begin() + set.size() * part / parts, set.begin() + set.size() * (part + 1) / parts);
    }
  }
  return groups;
}

}  // namespace tfgatenet
