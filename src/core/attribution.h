#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/graph.h"
#include "core/readout.h"

namespace tfgatenet {

// A run of a sample's flat array of attributions. It is empty if the block has no such part.
struct Span {
  std::size_t offset = 0;
  std::size_t size = 0;
};

// Each attribution is the share of (value of the sample - mean value of the references) that passes through one place.
struct BlockSpans {
  Span units;
  Span channels;  // Genes: each input, gene by channel, through its own gene and through its cue.
  Span cues;      // Genes with a TF entry: each gene's cue as a TF.
  Span altered;   // Genes with a TF entry: the sum of each gene's channels.
  Span entering;  // A reader of a features block: each feature, as far as it passes into this block.
  Span edges;     // With edges: each of the block's Edges, gate included.
  Span direct;    // With edges: each unit, less what leaves it along the edges of masked blocks.
};

class AttributionLayout {
 public:
  AttributionLayout(const Graph& graph, bool with_edges);

  const BlockSpans& spans(int block) const { return spans_[block]; }
  std::size_t size() const { return size_; }

 private:
  std::vector<BlockSpans> spans_;
  std::size_t size_ = 0;
};

// DeepSHAP: DeepLIFT's rescale rule, averaged over the input rows `references`.
struct AttributionPlan {
  AttributionLayout layout;
  std::vector<int> references;
  std::shared_ptr<const Readout> readout;
};

// Works out the `altered` and `direct` parts of one sample's attributions from the rest, which is all that an engine
// fills.
void add_derived_parts(const Graph& graph, const AttributionLayout& layout, float* attributions);

}  // namespace tfgatenet
