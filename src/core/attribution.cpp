#include "core/attribution.h"

#include <algorithm>
#include <numeric>

#include "core/block_kinds.h"

namespace tfgatenet {

AttributionLayout::AttributionLayout(const Graph& graph, bool with_edges) {
  const auto add = [this](bool present, std::size_t size) {
    const Span span{size_, present ? size : 0};
    size_ += span.size;
    return span;
  };
  for (const Block& block : graph.blocks) {
    const bool genes = block.kind == BlockKind::genes;
    const Block& source = block.inputs.empty() ? block : graph.blocks[block.inputs[0]];
    BlockSpans spans;
    spans.units = add(true, block.width);
    spans.channels = add(genes, static_cast<std::size_t>(block.width) * graph.channels_of(block));
    spans.cues = add(genes && block.edges.size() > 0, block.width);
    spans.altered = add(spans.cues.size > 0, block.width);
    spans.entering = add(block.inputs.size() == 1 && source.kind == BlockKind::features, source.width);
    spans.edges = add(with_edges, block.edges.size());
    spans.direct = add(with_edges, block.width);
    spans_.push_back(spans);
  }
}

void add_derived_parts(const Graph& graph, const AttributionLayout& layout, float* attributions) {
  for (int index = 0; index < static_cast<int>(graph.blocks.size()); ++index) {
    const Block& block = graph.blocks[index];
    const BlockSpans& spans = layout.spans(index);
    for (std::size_t gene = 0; gene < spans.altered.size; ++gene) {
      const float* channels = attributions + spans.channels.offset + gene * graph.channels_of(block);
      attributions[spans.altered.offset + gene] = std::accumulate(channels, channels + graph.channels_of(block), 0.0F);
    }
    std::copy_n(attributions + spans.units.offset, spans.direct.size, attributions + spans.direct.offset);
    for (std::size_t e = 0; block.kind == BlockKind::masked && e < spans.edges.size; ++e) {
      attributions[layout.spans(block.inputs[0]).direct.offset + block.edges.from[e]] -=
          attributions[spans.edges.offset + e];
    }
  }
}

}  // namespace tfgatenet
