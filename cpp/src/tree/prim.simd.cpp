#include "tree/prim.hpp"

#include <utility>

#include "runtime/simd.hpp"

namespace spanwood {
namespace {

constexpr std::size_t kLanes = Doubles::size;
constexpr std::size_t kWeight = 0, kSource = 1, kId = 2, kCoordinates = 3;  // fields of a group

Doubles load(const double* group, std::size_t field) {
  return Doubles::load_unaligned(group + field * kLanes);
}

// The vertices outside the tree, one to a lane, each with its best edge into the tree and its
// coordinates, if any. Numbers are held as doubles, to share the lanes.
template <class Dimensions>
class Outsiders {
 public:
  Outsiders(MatrixView<double> points, Dimensions d)
      : d_(d), count_(points.rows), cells_((count_ / kLanes + 1) * stride(), kInfinity) {
    for (std::size_t i = 0; i < count_; ++i) {
      *field(i, kId) = double(i);
      for (std::size_t c = 0; c < d_; ++c) *field(i, kCoordinates + c) = points.row(i)[c];
    }
  }

  // weigh(vertex, group) gives the weights from a vertex to a group of lanes, in whose spare lanes
  // every field is infinite, as their weights must be.
  template <class Weigh>
  Buffer<Edge> grow(Weigh weigh) {
    Buffer<Edge> edges(count_ - 1);
    std::size_t slot = 0;
    for (Edge& added : edges) {
      const double id = remove(slot);
      slot =
          best_slot(relax(id, [&](const double* group) { return weigh(std::size_t(id), group); }));
      added = edge(slot);
    }
    return edges;
  }

 private:
  std::size_t stride() const { return (kCoordinates + d_) * kLanes; }
  double* field(std::size_t slot, std::size_t f) {
    return &cells_[slot / kLanes * stride() + f * kLanes + slot % kLanes];
  }
  Edge edge(std::size_t slot) {
    return Edge::between(Index(*field(slot, kId)), Index(*field(slot, kSource)),
                         *field(slot, kWeight));
  }

  double remove(std::size_t slot) {
    const double id = *field(slot, kId);
    --count_;
    for (std::size_t f = 0; f < kCoordinates + d_; ++f) {
      *field(slot, f) = *field(count_, f);
      *field(count_, f) = kInfinity;
    }
    return id;
  }

  // Returns the least weight of all.
  template <class Weigh>
  double relax(Doubles id, Weigh weigh) {
    Doubles least = kInfinity;
    const std::size_t step = stride();
    double* const end = cells_.data() + (count_ + kLanes - 1) / kLanes * step;
    for (double* group = cells_.data(); group != end; group += step) {
      const Doubles offered = weigh(group), weight = load(group, kWeight),
                    source = load(group, kSource);
      const auto better = (offered < weight) | ((offered == weight) & (id < source));
      select(better, id, source).store_unaligned(group + kSource * kLanes);
      min(offered, weight).store_unaligned(group + kWeight * kLanes);
      least = min(least, min(offered, weight));
    }
    return reduce_min(least);
  }

  std::size_t best_slot(Doubles least) {
    std::size_t best = count_;
    for (std::size_t i = 0; i < count_; i += kLanes) {
      each_lane(Doubles::load_unaligned(field(i, kWeight)) == least, [&](std::size_t lane) {
        if (best == count_ || edge(i + lane) < edge(best)) best = i + lane;
      });
    }
    return best;
  }

  const Dimensions d_;
  std::size_t count_;
  Buffer<double> cells_;
};

}  // namespace

template <>
Buffer<Edge> prim_tree<kIsa>(MatrixView<double> points, Norm norm) {
  return with_policy(norm, [&](auto policy) {
    return with_dimensions(points.cols, [&](auto d) {
      return Outsiders(points, d).grow([=](std::size_t vertex, const double* group) {
        const double* point = points.row(vertex);
        Doubles reduced = policy.first(load(group, kCoordinates) - point[0]);
        for (std::size_t c = 1; c < d; ++c)
          reduced = policy.add(reduced, load(group, kCoordinates + c) - point[c]);
        return reduced;
      });
    });
  });
}

template <>
Buffer<Edge> prim_tree<kIsa>(MatrixView<double> weights) {
  Outsiders outsiders(weights, std::integral_constant<std::size_t, 0>{});
  return outsiders.grow([=](std::size_t vertex, const double* group) {
    const auto lane = [&](std::size_t l) {
      const double id = group[kId * kLanes + l];
      return id < kInfinity ? weights.row(vertex)[int(id)] : kInfinity;
    };
    return [&]<std::size_t... l>(std::index_sequence<l...>) {
      return Doubles(lane(l)...);
    }(std::make_index_sequence<kLanes>{});
  });
}

}  // namespace spanwood
