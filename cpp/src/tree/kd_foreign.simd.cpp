#include "tree/kd_foreign.hpp"

#include "neighbors/packet.hpp"

namespace spanwood {
namespace {

// Adding kLift[true] takes a distance out of a minimum, without a branch.
constexpr double kLift[2] = {0, kInfinity};

// Finds the best edge from some open vertices of one component, if it can beat that component's
// best so far. The others learn a higher floor, which often spares them the next round's search.
template <class Packet>
class ForeignVisitor {
 public:
  ForeignVisitor(const ForeignSearch& search, Packet& packet) : search_(search), packet_(packet) {}

  void search(Index leaf_index, std::span<const Index> vertices) {
    Forest& forest = search_.forest;
    vertices_ = vertices;
    own_ = forest.component(vertices[0]);
    limit_ = forest.limit(own_);
    best_ = kNoEdge;
    from_ = kNoIndex;
    packet_.load(vertices.size(), [&](std::size_t i) { return search_.tree.point(vertices[i]); });
    for (std::size_t group = 0; group < packet_.groups(); ++group) {
      floors_[group] = kInfinity;
      if (!skips(leaf_index)) scan(group, search_.tree.nodes[leaf_index]);
    }
    packet_.walk(leaf_index, *this);

    double floors[kPacketSize];
    for (std::size_t g = 0; g < packet_.groups(); ++g)
      floors_[g].store_unaligned(floors + g * kLanes);
    for (std::size_t i = 0; i < vertices.size(); ++i) forest.raise_floor(vertices[i], floors[i]);
    if (from_ != kNoIndex) forest.propose(from_, to_, best_.weight);
  }

  bool skips(Index node) const { return search_.component_of_node[node] == own_; }

  // Every box counts, since it gives a floor.
  double reach() const { return kInfinity; }

  bool reaches(std::size_t group, Doubles box) {
    const bool within = any(box <= Doubles(limit_));
    floors_[group] = min(floors_[group], box + kLift[within]);
    return within;
  }

  void scan(std::size_t group, const KdTree::Node& leaf) {
    Doubles floor = floors_[group];
    packet_.measure(group, leaf, [&](std::size_t position, Doubles reduced) {
      reduced += kLift[search_.forest.component(position) == own_];
      floor = min(floor, reduced);
      each_lane((reduced <= Doubles(limit_)) & (reduced < Doubles(kInfinity)),
                [&](std::size_t lane) {
                  const std::size_t i = group * kLanes + lane;
                  if (i < vertices_.size()) consider(vertices_[i], Index(position));
                });
    });
    floors_[group] = floor;
  }

 private:
  void consider(Index from, Index to) {
    const double weight = search_.graph.weight(from, to);
    if (weight > limit_) return;
    const Edge edge = search_.graph.edge(from, to, weight);
    if (!(edge < best_)) return;
    best_ = edge;
    limit_ = weight;
    from_ = from;
    to_ = to;
  }

  const ForeignSearch& search_;
  Packet& packet_;
  std::span<const Index> vertices_;
  Index own_ = 0, from_ = 0, to_ = 0;
  double limit_ = 0;
  Edge best_ = kNoEdge;
  Doubles floors_[kPacketSize / kLanes];
};

}  // namespace

template <>
std::size_t search_foreign<kIsa>(const ForeignSearch& search, std::span<const Index> leaves,
                                 Team& team) {
  const Forest& forest = search.forest;
  return with_packet(search.tree, search.graph.norm, [&](auto& packet) {
    ForeignVisitor visitor(search, packet);
    for (const Index leaf_index : leaves) {
      if (search.component_of_node[leaf_index] == search.resting) continue;
      const KdTree::Node& leaf = search.tree.nodes[leaf_index];
      Index open[kPacketSize];
      Index* const end = forest.list_open(leaf.begin, leaf.end, open);
      for (Index* begin = open; begin != end;) {
        const Index own = forest.component(*begin);
        Index* rest =
            std::partition(begin, end, [&](Index v) { return forest.component(v) == own; });
        if (own != search.resting) visitor.search(leaf_index, {begin, rest});
        begin = rest;
        if (packet.work() * search.tree.dimensions > kLongWork) team.checkpoint();
      }
    }
  });
}

}  // namespace spanwood
