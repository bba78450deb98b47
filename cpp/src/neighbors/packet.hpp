#pragma once

// For *.simd.cpp files only.

#include <bit>

#include "neighbors/kd_tree.hpp"
#include "neighbors/norms.hpp"
#include "runtime/simd.hpp"

namespace spanwood {
namespace {

constexpr std::size_t kLanes = Doubles::size;
constexpr std::size_t kPacketSize = KdTree::kLeafSize;
// A task that has compared this many coordinates is a long one, and must answer to Ctrl-C.
constexpr std::size_t kLongWork = 1 << 20;

// Nearby queries, one to a SIMD lane, that walk a k-d tree together. A *group* is one batch of
// lanes. Each lane has a limit, and a group enters the nodes that one of its lanes may reach.
template <class Policy, class Dimensions>
class Packet {
 public:
  Packet(const KdTree& tree, Dimensions dimensions)
      : tree_(tree), d_(dimensions), lanes_(kPacketSize * dimensions), stack_(64) {}

  // Spare lanes of the last group repeat the last query.
  template <class PointAt>
  void load(std::size_t count, PointAt point_at) {
    groups_ = (count + kLanes - 1) / kLanes;
    for (std::size_t lane = 0; lane < groups_ * kLanes; ++lane) {
      const double* point = point_at(std::min(lane, count - 1));
      double* group = &lanes_[lane / kLanes * kLanes * d_];
      for (std::size_t c = 0; c < d_; ++c) group[c * kLanes + lane % kLanes] = point[c];
    }
    guide_ = point_at(count / 2);
  }

  std::size_t groups() const { return groups_; }
  // The boxes and points that groups were measured against so far.
  std::size_t work() const { return work_; }

  // Calls use(position, reduced distances) for each point of a leaf.
  template <class Use>
  void measure(std::size_t group, const KdTree::Node& leaf, Use use) {
    const double* lanes = &lanes_[group * kLanes * d_];
    const double* points = tree_.coordinates.data();
    const auto add = [&](Doubles sum, std::size_t position, std::size_t c) {
      return Policy::add(sum,
                         Doubles::load_unaligned(lanes + c * kLanes) - points[position * d_ + c]);
    };
    const std::size_t end = leaf.end;
    std::size_t p = leaf.begin;
    if constexpr (std::is_integral_v<Dimensions>) {
      // Four sums at once hide the latency of a long chain of additions.
      for (; p + 4 <= end; p += 4) {
        Doubles sums[4] = {0.0, 0.0, 0.0, 0.0};
        for (std::size_t c = 0; c < d_; ++c) {
          for (std::size_t i = 0; i < 4; ++i) sums[i] = add(sums[i], p + i, c);
        }
        for (std::size_t i = 0; i < 4; ++i) use(p + i, sums[i]);
      }
    }
    for (; p < end; ++p) {
      Doubles sum = 0.0;
      for (std::size_t c = 0; c < d_; ++c) sum = add(sum, p, c);
      use(p, sum);
    }
    work_ += leaf.size();
  }

  // Walks all of the tree but the subtree `inside`, outwards from it; or all of it, for kNoIndex.
  // The visitor tells `skips(node)` and `reaches(group, distances to a box)`, and does
  // `scan(group, leaf)`.
  template <class Visitor>
  void walk(Index inside, Visitor& visitor) {
    if (inside == kNoIndex) return descend(0, visitor);
    for (Index node = inside; node != 0;) {
      const Index parent = tree_.nodes[node].parent;
      descend(2 * tree_.nodes[parent].left + 1 - node, visitor);
      node = parent;
    }
  }

 private:
  struct Visit {
    Index node;
    unsigned groups;  // one bit each
  };

  template <class Visitor>
  void descend(Index root, Visitor& visitor) {
    std::size_t waiting = 0;
    for (Visit visit{root, (1u << groups_) - 1};;) {
      unsigned entering = 0;
      if (!visitor.skips(visit.node)) {
        for (unsigned rest = visit.groups; rest != 0; rest &= rest - 1) {
          const int group = std::countr_zero(rest);
          entering |= unsigned(visitor.reaches(group, to_box(group, visit.node))) << group;
          work_ += 3;
        }
      }
      if (entering != 0) {
        const KdTree::Node& node = tree_.nodes[visit.node];
        if (!node.is_leaf()) {
          const Index near_side = guide_[node.axis] >= node.split;
          if (waiting == stack_.size()) stack_.resize(2 * waiting);
          stack_[waiting++] = {node.left + 1 - near_side, entering};
          visit = {node.left + near_side, entering};
          continue;
        }
        for (; entering != 0; entering &= entering - 1)
          visitor.scan(std::countr_zero(entering), node);
      }
      if (waiting == 0) return;
      visit = stack_[--waiting];
    }
  }

  // Rounds as a distance does, so it never exceeds the distance to a point in the box.
  Doubles to_box(std::size_t group, Index node) const {
    const double* lanes = &lanes_[group * kLanes * d_];
    const double* box = &tree_.boxes[node * 2 * d_];
    Doubles sum = 0.0;
    for (std::size_t c = 0; c < d_; ++c) {
      const Doubles query = Doubles::load_unaligned(lanes + c * kLanes);
      sum = Policy::add(sum, query - min(max(query, Doubles(box[c])), Doubles(box[d_ + c])));
    }
    return sum;
  }

  const KdTree& tree_;
  const Dimensions d_;
  Buffer<double> lanes_;
  Buffer<Visit> stack_;
  const double* guide_ = nullptr;
  std::size_t groups_ = 0;
  std::size_t work_ = 0;
};

// Calls call(packet) with a Packet for this tree and norm, and returns the work that it did.
template <class Call>
std::size_t with_packet(const KdTree& tree, Norm norm, Call call) {
  return with_policy(norm, [&]<class Policy>(Policy) {
    return with_dimensions(tree.dimensions, [&](auto dimensions) {
      Packet<Policy, decltype(dimensions)> packet(tree, dimensions);
      call(packet);
      return packet.work();
    });
  });
}

template <class Visit>
void each_lane(xsimd::batch_bool<double> chosen, Visit visit) {
  for (auto rest = chosen.mask(); rest != 0; rest &= rest - 1) visit(std::countr_zero(rest));
}

}  // namespace
}  // namespace spanwood
