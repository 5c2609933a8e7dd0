#pragma once

// What kernels see of the device's memory.

#include "cuda/team.h"

namespace tfgatenet::cuda {

TFGATENET_INLINE int count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

// Four samples of one member, by unit.
struct Column {
  char* data;
  std::uint32_t stride;  // In bytes, so that an address takes one instruction.

  TFGATENET_INLINE Quad& operator[](int unit) const {
    return *reinterpret_cast<Quad*>(data + std::uint64_t{static_cast<std::uint32_t>(unit)} * stride);
  }
};

// Members by units by samples.
struct Values {
  float* data = nullptr;
  int units = 0;
  int samples = 0;

  TFGATENET_INLINE explicit operator bool() const { return data != nullptr; }
  TFGATENET_INLINE Column column(int member, int sample) const {
    return {reinterpret_cast<char*>(data + static_cast<Index>(member) * units * samples + sample),
            static_cast<std::uint32_t>(samples * sizeof(float))};
  }
  TFGATENET_INLINE float& operator()(int member, int unit, int sample) const {
    return data[(static_cast<Index>(member) * units + unit) * samples + sample];
  }
};

// For 32 features of one row: which have a cell, and the number of the first of those cells.
struct CellWord {
  std::uint32_t present;
  std::int32_t first;
};

// The inputs, row by row. Cell 0 is all zeros.
struct Cells {
  const CellWord* words = nullptr;
  const int* features = nullptr;  // By cell.
  const float* values = nullptr;  // Cells by channels.
  int words_per_row = 0;          // They reach past the last feature.
  int channels = 0;

  TFGATENET_INLINE const CellWord& word(int row, unsigned feature) const {
    return words[static_cast<Index>(row) * words_per_row + feature / 32];
  }
  TFGATENET_INLINE std::uint32_t has(int row, unsigned feature) const {
    return (word(row, feature).present >> (feature % 32)) & 1U;
  }
  // The row's first cell from this feature on.
  TFGATENET_INLINE int from(int row, unsigned feature) const {
    const CellWord found = word(row, feature);
    return found.first + count_bits(found.present & ((1U << (feature % 32)) - 1));
  }
  TFGATENET_INLINE const float* of(int cell) const { return values + static_cast<Index>(cell) * channels; }
  TFGATENET_INLINE const float* at(int row, int feature) const { return of(from(row, feature) * has(row, feature)); }

  TFGATENET_INLINE float mix(const float* x, const float* weight, float bias) const {
    for (int c = 0; c < channels; ++c) {
      bias += x[c] * weight[c];
    }
    return bias;
  }
};

// One feature of four samples.
struct QuadCell {
  const float* of[Quad::kSize];

  TFGATENET_INLINE Quad operator[](int channel) const {
    return Quad::of([&](int i) { return of[i][channel]; });
  }
};

// An Adjacency for each problem, one after another.
struct Links {
  const int* start = nullptr;
  const int* other = nullptr;
  const int* edge = nullptr;
  int units = 0;
  int edges = 0;

  TFGATENET_INLINE Links of(Index problem) const {
    return {start + problem * (units + 1), other + problem * edges, edge + problem * edges, units, edges};
  }
  TFGATENET_INLINE int degree(int unit) const { return start[unit + 1] - start[unit]; }
};

// Units cut into jobs of about equal work: run r is start[r] up to start[r + 1].
struct Runs {
  const int* start = nullptr;
  int count = 0;
};

// One pass of all members through the network. When explaining, member m is the references set against sample m of a
// twin pass, and multipliers take the place of gradients.
struct Frame {
  // The threads that share the cells of one sample.
  static constexpr int kStrands = 128;

  int members = 0;
  int samples = 0;                  // Whole tiles. Those past a member's size have no gradient at their logits.
  const int* rows = nullptr;        // Members by samples.
  const Index* sizes = nullptr;     // By member.
  const Index* problems = nullptr;  // By member.
  float* parameters = nullptr;
  Index parameter_stride = 0;
  Values at_logits;
  float* sums = nullptr;  // What backward kernels add to: each member's attributions, or its gradient, which was 0.
  Index sum_stride = 0;
  const int* twin_rows = nullptr;
  Cells cells;

  TFGATENET_INLINE int size(int member) const { return static_cast<int>(sizes[member]); }
  TFGATENET_INLINE int row(int member, int sample) const { return rows[static_cast<Index>(member) * samples + sample]; }

  // What each of four samples counts in its batch's mean.
  TFGATENET_INLINE Quad shares(int member, int sample) const {
    const int count = size(member);
    const float each = 1 / static_cast<float>(count > 1 ? count : 1);
    return Quad::of([&](int i) { return sample + i < count ? each : 0; });
  }

  TFGATENET_INLINE QuadCell quad_cell(int member, int feature, int sample) const {
    const auto at = [&](int i) { return cells.at(row(member, sample + i), feature); };
    return {{at(0), at(1), at(2), at(3)}};
  }

  // Calls use(feature, its values) for a strand's share of a sample's cells in the features from `first` up to `end`.
  template <class Use>
  TFGATENET_INLINE void for_strand(int member, int sample, int strand, int first, int end, const Use& use) const {
    const int own = row(member, sample);
    const int last = sample < size(member) ? cells.from(own, end) : 0;
    for (int cell = cells.from(own, first) + strand; cell < last; cell += kStrands) {
      use(cells.features[cell], cells.of(cell));
    }
  }

  // Calls use(sample, its values) for the samples that have a cell in the feature. They are marked first, so that the
  // threads of a warp reach their cells together.
  template <class Use>
  TFGATENET_INLINE void for_samples_with(int member, int feature, const Use& use) const {
    for (int first = 0; first < size(member); first += kTileSamples) {
      std::uint32_t marks = 0;
      for (int i = 0; i < kTileSamples; ++i) {
        marks |= cells.has(row(member, first + i), feature) << i;
      }
      marks &= size(member) - first < kTileSamples ? (1U << (size(member) - first)) - 1 : ~0U;
      for (; marks != 0; marks &= marks - 1) {
        const int sample = first + count_bits(~marks & (marks - 1));
        use(sample, cells.of(cells.from(row(member, sample), feature)));
      }
    }
  }
};

// One member's share of a frame.
struct Site {
  int member;
  float* parameters;
  float* sums;
  Index problem;

  TFGATENET_INLINE Site(const Frame& frame, int member)
      : member(member),
        parameters(frame.parameters + member * frame.parameter_stride),
        sums(frame.sums + member * frame.sum_stride),
        problem(frame.problems[member]) {}
};

}  // namespace tfgatenet::cuda
