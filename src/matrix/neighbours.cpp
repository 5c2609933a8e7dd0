#include "matrix/neighbours.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>

namespace tfgatenet {
namespace {

constexpr int kTile = 32;
using Quad = float __attribute__((vector_size(16)));
constexpr int kQuads = kTile / 4;

bool is_nearer(const Neighbour& a, const Neighbour& b) {
  return a.distance < b.distance || (a.distance == b.distance && a.point < b.point);
}

// The nearest that each point has met so far, as a heap with the farthest on top.
class Shortlists {
 public:
  Shortlists(int points, int length)
      : length_(length), lists_(static_cast<std::size_t>(points) * length, {kFar, 0}), farthest_(points, kFar) {}

  void offer(int point, int other, float distance) {
    if (distance < farthest_[point]) {
      Neighbour* list = of(point);
      std::pop_heap(list, list + length_, is_nearer);
      list[length_ - 1] = {distance, other};
      std::push_heap(list, list + length_, is_nearer);
      farthest_[point] = static_cast<float>(list->distance);
    }
  }

  Neighbour* of(int point) { return lists_.data() + static_cast<std::size_t>(point) * length_; }
  std::vector<Neighbour> release() { return std::move(lists_); }

 private:
  static constexpr float kFar = std::numeric_limits<float>::infinity();

  int length_;
  std::vector<Neighbour> lists_;
  std::vector<float> farthest_;
};

// `tile` has the points side by side, a dimension at a time.
std::array<float, kTile> dot_products(const float* point, const std::vector<float>& tile, int dimensions) {
  Quad sums[kQuads] = {};
  for (int d = 0; d < dimensions; ++d) {
#pragma GCC unroll 8
    for (int q = 0; q < kQuads; ++q) {
      Quad others;
      std::memcpy(&others, &tile[d * kTile + 4 * q], sizeof others);
      sums[q] += others * point[d];
    }
  }
  std::array<float, kTile> products{};
  std::memcpy(products.data(), sums, sizeof sums);
  return products;
}

double squared_distance(const double* a, const double* b, int dimensions) {
  double sums[2] = {};
  for (int d = 0; d < dimensions; ++d) {
    sums[d % 2] += (a[d] - b[d]) * (a[d] - b[d]);
  }
  return sums[0] + sums[1];
}

void meet_all(const Points& sketch, Shortlists& lists, const std::function<void()>& poll) {
  const std::size_t width = sketch.dimensions;
  const std::vector<float> values(sketch.at(0), sketch.at(sketch.count));
  const std::vector<double> origin(width);
  std::vector<float> norms(sketch.count);
  std::vector<float> tile(width * kTile);
  for (int first = 0; first < sketch.count; first += kTile) {
    poll();
    const int end = std::min(first + kTile, sketch.count);
    for (int point = first; point < end; ++point) {
      norms[point] = static_cast<float>(squared_distance(sketch.at(point), origin.data(), sketch.dimensions));
      for (std::size_t d = 0; d < width; ++d) {
        tile[d * kTile + point - first] = values[point * width + d];
      }
    }
    for (int earlier = 0; earlier < end; ++earlier) {
      const std::array<float, kTile> products = dot_products(&values[earlier * width], tile, sketch.dimensions);
      for (int point = std::max(first, earlier + 1); point < end; ++point) {
        const float distance = norms[point] + norms[earlier] - 2 * products[point - first];
        lists.offer(point, earlier, distance);
        lists.offer(earlier, point, distance);
      }
    }
  }
}

}  // namespace

std::vector<Neighbour> nearest_neighbours(const Points& points, const Points& sketch, int wanted,
                                          const std::function<void()>& poll) {
  if (sketch.count != points.count || sketch.dimensions < 1 || wanted < 1 || wanted >= points.count) {
    throw std::invalid_argument("The points need a sketch, and more of them than the neighbours that are wanted.");
  }
  Shortlists lists(points.count, wanted);
  meet_all(sketch, lists, poll);
  for (int point = 0; point < points.count; ++point) {
    Neighbour* list = lists.of(point);
    for (Neighbour* it = list; it != list + wanted; ++it) {
      it->distance = std::sqrt(squared_distance(points.at(point), points.at(it->point), points.dimensions));
    }
    std::sort(list, list + wanted, is_nearer);
  }
  return lists.release();
}

}  // namespace tfgatenet
