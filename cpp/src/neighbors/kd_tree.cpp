#include "neighbors/kd_tree.hpp"

#include <cmath>
#include <cstring>
#include <numeric>

namespace spanwood {
namespace {

using Node = KdTree::Node;

// Nodes with their boxes: the top of the tree, or a branch that one thread builds.
struct Part {
  Buffer<Node> nodes;
  Buffer<double> boxes;
  std::vector<Index> leaves;
};

// A node still to be split, and which of the two copies holds its points.
struct Pending {
  Index node;
  int copy;
};

// Each split moves a node's points from one copy of the table to the other.
template <class Dimensions>
class Builder {
 public:
  Builder(KdTree& tree, Dimensions dimensions, KdTree::Splits splits, Team& team)
      : tree_(tree),
        d_(dimensions),
        in_order_(splits == KdTree::Splits::in_order),
        team_(team),
        chunk_size_(
            std::max(KdTree::kLeafSize,
                     std::clamp<std::size_t>(tree.coordinates.size() / 64, 4096, 16384) / d_)),
        spare_coordinates_(tree.coordinates.size()),
        spare_ids_(tree.size()),
        coordinates_{tree.coordinates.data(), spare_coordinates_.data()},
        ids_{tree.ids.data(), spare_ids_.data()} {}

  void build(MatrixView<double> points, std::size_t leaf_size) {
    each_chunk(0, points.rows, [&](std::size_t begin, std::size_t end, std::size_t) {
      std::copy(points.row(begin), points.row(end), row(0, begin));
      std::iota(ids_[0] + begin, ids_[0] + end, Index(begin));
    });
    Part top;
    add_node<true>(top, 0, Index(points.rows), 0, 0);
    const std::size_t branch_size = std::max(2 * chunk_size_, points.rows / (4 * team_.size()));
    const std::vector<Pending> roots = grow<true>(top, {0, 0}, branch_size);

    std::vector<Part> branches(roots.size());
    team_.parallel_for(roots.size(), 1, [&](std::size_t b, std::size_t, std::size_t) {
      const Node& root = top.nodes[roots[b].node];
      Part& branch = branches[b];
      branch.nodes.reserve(4 * root.size() / leaf_size + 1);
      branch.boxes.reserve(branch.nodes.capacity() * 2 * d_);
      add_node<false>(branch, root.begin, root.end, root.parent, roots[b].copy);
      for (const Pending leaf : grow<false>(branch, {0, roots[b].copy}, leaf_size)) {
        branch.leaves.push_back(leaf.node);
        const Node& node = branch.nodes[leaf.node];
        if (leaf.copy == 1) move_run(1, node.begin, node.end);
      }
    });
    assemble(top, roots, branches);
  }

 private:
  double* row(int copy, std::size_t position) const { return coordinates_[copy] + position * d_; }

  template <class Body>
  void each_chunk(std::size_t begin, std::size_t end, Body body) {
    team_.parallel_for(end - begin, chunk_size_, [&](std::size_t from, std::size_t to, auto) {
      body(begin + from, begin + to, from / chunk_size_);
    });
  }

  // Splits until no node is above `size`, and returns those nodes from left to right.
  template <bool kShared>
  std::vector<Pending> grow(Part& part, Pending root, std::size_t size) {
    std::vector<Pending> pending{root}, done;
    while (!pending.empty()) {
      const auto [index, copy] = pending.back();
      pending.pop_back();
      Node node = part.nodes[index];
      if (node.size() <= size) {
        done.push_back({index, copy});
        continue;
      }
      if (node.size() > chunk_size_) team_.checkpoint();
      Index middle = node.begin + Index(node.size() / 2);
      if (!choose_split(node, &part.boxes[index * 2 * d_], copy)) {
        move_run(copy, node.begin, node.end);
      } else if constexpr (kShared) {
        middle = partition_together(node, copy);
      } else {
        middle = partition(node, copy, node.begin, node.end, node.begin, node.end);
      }
      node.left = Index(part.nodes.size());
      part.nodes[index] = node;
      add_node<kShared>(part, node.begin, middle, index, 1 - copy);
      add_node<kShared>(part, middle, node.end, index, 1 - copy);
      pending.push_back({node.left + 1, 1 - copy});
      pending.push_back({node.left, 1 - copy});
    }
    return done;
  }

  // The middle of the widest side, which finds the gaps between clusters, but within the range of
  // a small sample, which keeps outliers from making the tree deep. False if all points are equal.
  bool choose_split(Node& node, const double* box, int copy) const {
    double widest = 0;
    for (Index c = 0; c < d_ && !(in_order_ && widest > 0); ++c) {
      node.axis = box[d_ + c] - box[c] > widest ? c : node.axis;
      widest = std::max(widest, box[d_ + c] - box[c]);
    }
    const double low = box[node.axis];
    node.split = low + widest / 2;
    if (node.size() > 4 * KdTree::kLeafSize) {
      constexpr std::size_t kSample = 8;
      double least = kInfinity, most = -kInfinity;
      for (std::size_t s = 0; s < kSample; ++s) {
        const double* point = row(copy, node.begin + node.size() * (2 * s + 1) / (2 * kSample));
        least = std::min(least, point[node.axis]);
        most = std::max(most, point[node.axis]);
      }
      node.split = std::clamp(node.split, least, most);
    }
    if (node.split <= low) node.split = std::nextafter(low, kInfinity);
    return widest > 0;
  }

  // Moves [begin, end) to the other copy: upwards from `left`, or downwards from `right`.
  Index partition(const Node node, int copy, std::size_t begin, std::size_t end, std::size_t left,
                  std::size_t right) const {
    const Dimensions d = d_;
    const double* from = coordinates_[copy];
    const Index* from_ids = ids_[copy];
    double* to = coordinates_[1 - copy];
    Index* to_ids = ids_[1 - copy];
    for (std::size_t i = begin; i < end; ++i) {
      // Arithmetic, since a branch here would be mispredicted half the time.
      const std::size_t goes_left = from[i * d + node.axis] < node.split;
      right -= 1 - goes_left;
      const std::size_t place = right + ((left - right) & (0 - goes_left));
      left += goes_left;
      std::memcpy(to + place * d, from + i * d, d * sizeof(double));
      to_ids[place] = from_ids[i];
    }
    return Index(left);
  }

  Index partition_together(const Node& node, int copy) {
    std::vector<std::size_t> lefts(node.size() / chunk_size_ + 2);
    each_chunk(node.begin, node.end, [&](std::size_t begin, std::size_t end, std::size_t chunk) {
      std::size_t count = 0;
      for (std::size_t i = begin; i < end; ++i) count += row(copy, i)[node.axis] < node.split;
      lefts[chunk + 1] = count;
    });
    std::partial_sum(lefts.begin(), lefts.end(), lefts.begin());
    each_chunk(node.begin, node.end, [&](std::size_t begin, std::size_t end, std::size_t chunk) {
      const std::size_t rights = begin - node.begin - lefts[chunk];
      partition(node, copy, begin, end, node.begin + lefts[chunk], node.end - rights);
    });
    return Index(node.begin + lefts.back());
  }

  void move_run(int copy, std::size_t begin, std::size_t end) const {
    std::copy(row(copy, begin), row(copy, end), row(1 - copy, begin));
    std::copy(ids_[copy] + begin, ids_[copy] + end, ids_[1 - copy] + begin);
  }

  template <bool kShared>
  void add_node(Part& part, Index begin, Index end, Index parent, int copy) {
    part.nodes.push_back({begin, end, 0, parent, 0, 0});
    part.boxes.resize(part.nodes.size() * 2 * d_);
    double* box = &part.boxes[part.boxes.size() - 2 * d_];
    if constexpr (kShared) {
      // A box is two rows, so the box of all chunks' boxes is the one sought.
      const std::size_t chunks = (end - begin + chunk_size_ - 1) / chunk_size_;
      Buffer<double> corners(chunks * 2 * d_);
      each_chunk(begin, end, [&](std::size_t from, std::size_t to, std::size_t chunk) {
        enclose(row(copy, from), to - from, &corners[chunk * 2 * d_]);
      });
      enclose(corners.data(), 2 * chunks, box);
    } else {
      enclose(row(copy, begin), end - begin, box);
    }
  }

  void enclose(const double* __restrict rows, std::size_t count, double* __restrict box) const {
    const Dimensions d = d_;
    for (std::size_t c = 0; c < d; ++c) box[c] = box[d + c] = rows[c];
    for (std::size_t i = 1; i < count; ++i) {
      for (std::size_t c = 0; c < d; ++c) {
        const double value = rows[i * d + c];
        box[c] = box[c] < value ? box[c] : value;
        box[d + c] = box[d + c] > value ? box[d + c] : value;
      }
    }
  }

  // A branch's root keeps its place in the top; its other nodes follow the top, branch by branch.
  void assemble(const Part& top, const std::vector<Pending>& roots, std::vector<Part>& parts) {
    std::vector<std::size_t> first_leaf{0};
    tree_.branches = {Index(top.nodes.size())};
    for (const Part& part : parts) {
      tree_.branches.push_back(Index(tree_.branches.back() + part.nodes.size() - 1));
      first_leaf.push_back(first_leaf.back() + part.leaves.size());
    }
    tree_.nodes.resize(tree_.branches.back());
    tree_.boxes.resize(tree_.nodes.size() * 2 * d_);
    tree_.leaves.resize(first_leaf.back());
    std::copy(top.nodes.begin(), top.nodes.end(), tree_.nodes.begin());
    std::copy(top.boxes.begin(), top.boxes.end(), tree_.boxes.begin());
    team_.parallel_for(parts.size(), 1, [&](std::size_t b, std::size_t, std::size_t) {
      const Part part = std::move(parts[b]);  // and so freed by this thread
      const auto place = [&](Index i) {
        return i == 0 ? roots[b].node : tree_.branches[b] + i - 1;
      };
      for (Index i = 0; i < part.nodes.size(); ++i) {
        Node& node = tree_.nodes[place(i)] = part.nodes[i];
        if (!node.is_leaf()) node.left = place(node.left);
        if (i > 0) node.parent = place(node.parent);
      }
      std::copy(part.boxes.begin() + 2 * d_, part.boxes.end(),
                tree_.boxes.begin() + tree_.branches[b] * 2 * d_);
      std::transform(part.leaves.begin(), part.leaves.end(), &tree_.leaves[first_leaf[b]], place);
    });
  }

  KdTree& tree_;
  const Dimensions d_;
  const bool in_order_;
  Team& team_;
  const std::size_t chunk_size_;
  Buffer<double> spare_coordinates_;
  Buffer<Index> spare_ids_;
  double* const coordinates_[2];
  Index* const ids_[2];
};

}  // namespace

KdTree::KdTree(MatrixView<double> points, Team& team, std::size_t leaf_size, Splits splits)
    : dimensions(points.cols), coordinates(points.rows * points.cols), ids(points.rows) {
  team.begin_phase("building the k-d tree");
  with_dimensions<6>(dimensions,
                     [&](auto d) { Builder(*this, d, splits, team).build(points, leaf_size); });
}

}  // namespace spanwood
