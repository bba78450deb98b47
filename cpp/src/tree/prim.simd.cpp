#include "tree/prim.hpp"

#include "runtime/simd.hpp"

namespace spanwood {
namespace {

constexpr std::size_t kLanes = Doubles::size;

// The points outside the tree, one to a lane. Numbers are held as doubles, to share the lanes.
template <class Policy, class Dimensions>
class Outsiders {
 public:
  Outsiders(MatrixView<double> points, Dimensions d)
      : points_(points),
        d_(d),
        count_(points.rows),
        cells_((count_ / kLanes + 1) * stride(), kInfinity) {
    for (std::size_t i = 0; i < count_; ++i) {
      *field(i, kId) = double(i);
      for (std::size_t c = 0; c < d_; ++c) *field(i, kCoordinates + c) = points.row(i)[c];
    }
  }

  // Moves the point in a slot into the tree, and returns the slot whose edge is then the best.
  std::size_t absorb(std::size_t slot) {
    const double id = *field(slot, kId);
    --count_;
    for (std::size_t f = 0; f < kCoordinates + d_; ++f) {
      *field(slot, f) = *field(count_, f);
      *field(count_, f) = kInfinity;
    }
    const Doubles least = reduce_min(relax(points_.row(std::size_t(id)), id));
    std::size_t best = count_;
    for (std::size_t i = 0; i < count_; i += kLanes) {
      each_lane(Doubles::load_unaligned(field(i, kWeight)) == least, [&](std::size_t lane) {
        if (best == count_ || edge(i + lane) < edge(best)) best = i + lane;
      });
    }
    return best;
  }

  Edge edge(std::size_t slot) {
    return Edge::between(Index(*field(slot, kId)), Index(*field(slot, kSource)),
                         *field(slot, kWeight));
  }

 private:
  static constexpr std::size_t kWeight = 0, kSource = 1, kId = 2, kCoordinates = 3;

  std::size_t stride() const { return (kCoordinates + d_) * kLanes; }
  double* field(std::size_t slot, std::size_t f) {
    return &cells_[slot / kLanes * stride() + f * kLanes + slot % kLanes];
  }

  Doubles relax(const double* point, Doubles id) {
    const Dimensions d = d_;
    Doubles least = kInfinity;
    double* const end = cells_.data() + (count_ + kLanes - 1) / kLanes * stride();
    for (double* group = cells_.data(); group != end; group += (kCoordinates + d) * kLanes) {
      const auto load = [&](std::size_t f) { return Doubles::load_unaligned(group + f * kLanes); };
      Doubles reduced = Policy::first(load(kCoordinates) - point[0]);
      for (std::size_t c = 1; c < d; ++c)
        reduced = Policy::add(reduced, load(kCoordinates + c) - point[c]);
      const Doubles weight = load(kWeight), source = load(kSource);
      const auto better = (reduced < weight) | ((reduced == weight) & (id < source));
      select(better, id, source).store_unaligned(group + kSource * kLanes);
      min(reduced, weight).store_unaligned(group + kWeight * kLanes);
      least = min(least, min(reduced, weight));
    }
    return least;
  }

  const MatrixView<double> points_;
  const Dimensions d_;
  std::size_t count_;
  Buffer<double> cells_;
};

}  // namespace

template <>
Buffer<Edge> prim_tree<kIsa>(MatrixView<double> points, Norm norm) {
  Buffer<Edge> edges(points.rows - 1);
  with_policy(norm, [&]<class Policy>(Policy) {
    with_dimensions(points.cols, [&](auto d) {
      Outsiders<Policy, decltype(d)> outsiders(points, d);
      std::size_t slot = 0;
      for (Edge& edge : edges) edge = outsiders.edge(slot = outsiders.absorb(slot));
    });
  });
  return edges;
}

}  // namespace spanwood
