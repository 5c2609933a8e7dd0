#pragma once

#include "cpu/stage.h"

namespace tfgatenet::TFGATENET_ISA {

// A head straight on a range of a source's features. It stores nothing, so its cost follows the values that are not 0.
class DirectStage final : public Stage {
 public:
  DirectStage(Workspace& workspace, int index) : Stage(workspace, index) {
    for (int row = 0; row < source_.samples(); ++row) {
      entries_.push_back(source_.columns(row, first_column_, first_column_ + columns_));
    }
  }

  const Tile* output(int /*tile*/) const override { return nullptr; }

  void forward() override {
    for (int k = 0; k < graph().outputs; ++k) {
      const float* weight = parameters(slots_.head_weight) + k * columns_;
      for (int i = 0; i < batch().size; ++i) {
        const float share = parameters(slots_.head_bias)[k] + weighted_sum(batch().rows[i], weight);
        for (int logit = k; logit < k + logits_fed_; ++logit) {
          logits(0, logit)[i] += share;
        }
      }
    }
  }

  void backward() override {
    for (int k = 0; k < graph().outputs; ++k) {
      float* at_weight = gradient(slots_.head_weight) + k * columns_;
      for (int i = 0; i < batch().size; ++i) {
        const float at_logit = at_head(k, i);
        gradient(slots_.head_bias)[k] += at_logit;
        for_values(batch().rows[i], [&](int column, float value) { at_weight[column] += at_logit * value; });
      }
    }
  }

  void attribute() override {
    const BlockSpans& owner = credited_spans();
    float* units = attributions(owner.units);
    float* channels = owner.channels.size > 0 ? attributions(owner.channels) : nullptr;
    const int* credited = block_.edges.size() > 0 ? block_.edges.to.data() : nullptr;
    const int channel_count = source_.channels();
    for (int k = 0; k < graph().outputs; ++k) {
      const float* weight = parameters(slots_.head_weight) + k * columns_;
      const auto credit = [&](int row, float multiplier) {
        for_values(row, [&](int column, float value) {
          // Rounded before it is added, so that a value that a reference shares cancels exactly.
          const auto share = static_cast<float>(static_cast<double>(multiplier) * weight[column] * value);
          if (share != 0) {
            const int feature = column / channel_count;
            units[credited != nullptr ? credited[feature] : feature] += share;
            if (channels != nullptr) {
              channels[column] += share;
            }
          }
        });
      };
      float of_all_references = 0;
      for (int logit = k; logit < k + logits_fed_; ++logit) {
        of_all_references += total(load(logit_gradient(0, logit)));
      }
      credit(workspace_.contrast.row, of_all_references);
      for (int lane = 0; lane < batch().size; ++lane) {
        credit(batch().rows[lane], -at_head(k, lane));
      }
    }
  }

 private:
  float at_head(int k, int sample) const {
    float sum = 0;
    for (int logit = k; logit < k + logits_fed_; ++logit) {
      sum += logit_gradient(0, logit)[sample];
    }
    return sum;
  }

  // Calls use(column, value) for the row's values in this block, with columns counted from its first.
  template <class Use>
  TFGATENET_INLINE void for_values(int row, const Use& use) const {
    const Source::Range entries = entries_[row];
    for (const Source::Entry* entry = entries.begin; entry != entries.end; ++entry) {
      use(entry->column - first_column_, entry->value);
    }
  }

  // In several parts, so that an addition need not wait for the one before.
  float weighted_sum(int row, const float* weight) const {
    const auto term = [&](const Source::Entry& entry) { return weight[entry.column - first_column_] * entry.value; };
    auto [entry, end] = entries_[row];
    float sums[4] = {};
    for (; end - entry >= 4; entry += 4) {
      TFGATENET_UNROLL
      for (int part = 0; part < 4; ++part) {
        sums[part] += term(entry[part]);
      }
    }
    for (; entry != end; ++entry) {
      sums[0] += term(*entry);
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  int logits_fed_ = graph().shifts_all_logits(block_) ? static_cast<int>(graph().head_weights().size()) : 1;
  int first_column_ = block_.first_feature * source_.channels();
  int columns_ = block_.width * source_.channels();
  std::vector<Source::Range> entries_;  // For each row.
};

}  // namespace tfgatenet::TFGATENET_ISA
