#include "reference.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <valarray>

#include "core/unit_maths.h"

namespace tfgatenet {
namespace {

using Samples = std::valarray<double>;
using Units = std::vector<Samples>;

Samples logistic(const Samples& x) { return 1.0 / (1.0 + std::exp(-x)); }

Samples activate(Activation kind, const Samples& x) {
  switch (kind) {
    case Activation::tanh:
      return std::tanh(x);
    case Activation::sigmoid:
      return logistic(x);
    case Activation::relu:
      return (x + std::abs(x)) / 2.0;
    default:
      return x;
  }
}

class Pass {
 public:
  Pass(const Problem& problem, const std::vector<double>& parameters, const Batch& batch)
      : problem_(problem), graph_(problem.network.graph()), p_(parameters), batch_(batch), zero_(0.0, batch.size) {
    for (int index = 0; index < static_cast<int>(graph_.blocks.size()); ++index) {
      const Block& block = graph_.blocks[index];
      const Slots& slots = problem.network.slots(index);
      Units units = compute(block, slots);
      for (Samples& unit : units) {
        unit = activate(block.activation, unit) * present(block);
      }
      for (int k = 0; block.has_head() && k < graph_.outputs; ++k) {
        add_head(block, units, slots, k);
      }
      for (std::size_t u = 0; u < units.size(); ++u) {
        drop(index, u, units[u]);
      }
      outputs_.push_back(units);
    }
  }

  ReferencePass result;

 private:
  void add_head(const Block& block, const Units& units, const Slots& slots, int k) {
    if (!graph_.summed && block.kind == BlockKind::direct) {
      for (std::vector<double>& logit : result.logits) {
        add_to_logit(logit, block, units, slots, k);
      }
      return;
    }
    if (!graph_.summed || static_cast<int>(result.logits.size()) == k) {
      result.logits.emplace_back(batch_.size);
    }
    add_to_logit(graph_.summed ? result.logits[k] : result.logits.back(), block, units, slots, k);
  }

  void add_to_logit(std::vector<double>& logit, const Block& block, const Units& units, const Slots& slots,
                    int k) const {
    const Samples has = present(block);
    for (int i = 0; i < batch_.size; ++i) {
      logit[i] += has[i] * p_[slots.head_bias + k];
      for (std::size_t u = 0; u < units.size(); ++u) {
        logit[i] += units[u][i] * p_[slots.head_weight + k * units.size() + u];
      }
    }
  }

  void drop(int index, std::uint32_t u, Samples& values) const {
    const float rate = graph_.blocks[index].dropout;
    std::uint32_t bits = 0;
    for (int i = 0; batch_.training && rate > 0 && i < batch_.size; ++i, bits >>= 1U) {
      if (i % kTileSamples == 0) {
        bits = unit::Dropout(batch_.dropout_key(index, i / kTileSamples), keep_threshold(rate)).bits(u);
      }
      values[i] *= static_cast<double>(bits & 1U) / (1 - rate);
    }
  }

  // 0 for the samples that lack an input block's source, and else 1.
  Samples present(const Block& block) const {
    Samples has = zero_ + 1.0;
    for (int i = 0; block.inputs.empty() && i < batch_.size; ++i) {
      has[i] = problem_.inputs.source(block.source).has(batch_.rows[i]) ? 1 : 0;
    }
    return has;
  }

  Units dense_inputs(const Block& block) const {
    const Source& source = problem_.inputs.source(block.source);
    Units columns(source.features() * source.channels(), zero_);
    for (int i = 0; i < batch_.size; ++i) {
      const Source::Sample x = source.sample(batch_.rows[i]);
      std::for_each_n(x.entries, x.entry_count, [&](Source::Entry entry) { columns[entry.column][i] = entry.value; });
    }
    return columns;
  }

  Units genes(const Block& block, const Slots& slots) const {
    const Units x = dense_inputs(block);
    const auto mix = [&](int gene, std::size_t weight, std::size_t bias) {
      Samples sum = zero_ + p_[bias];
      for (int c = 0; c < graph_.channels_of(block); ++c) {
        sum += x[gene * graph_.channels_of(block) + c] * p_[weight + c];
      }
      return Samples(std::tanh(sum));
    };
    Units h(block.width);
    for (int gene = 0; gene < block.width; ++gene) {
      h[gene] = mix(gene, slots.weight + gene * graph_.channels_of(block), slots.bias + gene);
    }
    for (int e = 0; e < block.edges.size(); ++e) {
      h[block.edges.to[e]] += p_[slots.tf_scale] * mix(block.edges.from[e], slots.cue_weight, slots.cue_bias);
    }
    return h;
  }

  Units linear(const Block& block, const Slots& slots) {
    const Units& h = outputs_[block.inputs[0]];
    const bool dense = block.kind == BlockKind::dense;
    Units y(block.width, zero_);
    Units a(block.width, zero_);
    std::vector<double> degree(block.width);
    for (int e = 0; e < (dense ? static_cast<int>(h.size()) * block.width : block.edges.size()); ++e) {
      const int from = dense ? e / block.width : block.edges.from[e];
      const int to = dense ? e % block.width : block.edges.to[e];
      y[to] += h[from] * p_[slots.weight + e];
      a[to] += h[from];
      ++degree[to];
    }
    for (int u = 0; u < block.width; ++u) {
      y[u] += block.biased ? p_[slots.bias + u] : 0;
      if (block.gated) {
        const double temperature = graph_.gate.temperature;
        const Samples mean = a[u] / std::max(degree[u], 1.0);
        const Samples g = logistic((p_[slots.gate_scale + u] * mean + p_[slots.gate_shift + u]) / temperature);
        const Samples entropy = -g * std::log(g) - (1.0 - g) * std::log(1.0 - g);
        result.penalty += (graph_.gate.mean_penalty * g.sum() + graph_.gate.entropy_penalty * entropy.sum()) /
                          (block.width * batch_.size);
        y[u] *= g;
      }
    }
    return y;
  }

  Samples normalised(const Samples& x, const Slots& slots, int u) const {
    const double mean = batch_.training ? x.sum() / batch_.size : p_[slots.mean + u];
    const double variance = batch_.training ? ((x - mean) * (x - mean)).sum() / batch_.size : p_[slots.variance + u];
    return (x - mean) / std::sqrt(variance + 1e-5) * p_[slots.weight + u] + p_[slots.bias + u];
  }

  Samples attention_log_odds(const Block& block, int head) const {
    const Units& query = outputs_[block.inputs[0]];
    const int size = static_cast<int>(query.size()) / block.width;
    Units scores(2, zero_);
    for (int key = 0; key < 2; ++key) {
      for (int u = head * size; u < (head + 1) * size; ++u) {
        scores[key] += query[u] * outputs_[block.inputs[1 + key]][u] / std::sqrt(size);
      }
    }
    return scores[0] - scores[1];
  }

  Units compute(const Block& block, const Slots& slots) {
    Units units;
    const auto in = [&](int slot) -> const Units& { return outputs_[block.inputs[slot]]; };
    switch (block.kind) {
      case BlockKind::genes:
        return genes(block, slots);
      case BlockKind::features:
      case BlockKind::direct:
        units = dense_inputs(block);
        return {units.begin() + block.first_feature * graph_.channels_of(block),
                units.begin() + (block.first_feature + block.width) * graph_.channels_of(block)};
      case BlockKind::masked:
      case BlockKind::dense:
        return linear(block, slots);
      case BlockKind::join:
        for (const int input : block.inputs) {
          units.insert(units.end(), outputs_[input].begin(), outputs_[input].end());
        }
        return units;
      case BlockKind::normalise:
      case BlockKind::blend:
      case BlockKind::attend:
        break;
    }
    for (int u = 0; u < block.width; ++u) {
      if (block.kind == BlockKind::normalise) {
        units.push_back(normalised(in(0)[u], slots, u));
      } else if (block.kind == BlockKind::attend) {
        units.push_back(attention_log_odds(block, u));
      } else {
        const Samples& share = in(2)[u * in(2).size() / block.width];
        units.emplace_back(share * in(0)[u] + (1.0 - share) * in(1)[u]);
      }
    }
    return units;
  }

  const Problem& problem_;
  const Graph& graph_;
  const std::vector<double>& p_;
  const Batch& batch_;
  Samples zero_;
  std::vector<Units> outputs_;
};

}  // namespace

ReferencePass reference_pass(const Problem& problem, const std::vector<double>& parameters, const Batch& batch) {
  return Pass(problem, parameters, batch).result;
}

double reference_loss(const Problem& problem, const std::vector<double>& parameters, const Batch& batch,
                      const std::vector<int>& labels) {
  const ReferencePass pass = reference_pass(problem, parameters, batch);
  const std::vector<float> head_weights = problem.network.graph().head_weights();
  const double positives = std::accumulate(labels.begin(), labels.end(), 0.0);
  const double positive_weight = (static_cast<double>(labels.size()) - positives) / positives;
  double loss = pass.penalty;
  for (std::size_t head = 0; head < head_weights.size(); ++head) {
    for (int i = 0; i < batch.size; ++i) {
      const double p = 1 / (1 + std::exp(-pass.logits[head][i]));
      const double each = labels[batch.rows[i]] == 1 ? -positive_weight * std::log(p) : -std::log(1 - p);
      loss += head_weights[head] * each / batch.size;
    }
  }
  return loss;
}

}  // namespace tfgatenet
