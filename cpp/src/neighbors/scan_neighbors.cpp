#include <array>
#include <numeric>

#include "neighbors/pair_scanner.hpp"

namespace spanwood {
namespace {

// The lists while they are being filled; a list's floor is its last weight.
class GrowingLists {
 public:
  GrowingLists(std::size_t vertices, std::size_t k)
      : lists(vertices, k), weights_(vertices * k, kInfinity) {
    std::fill(lists.index.begin(), lists.index.end(), kNoIndex);
    std::fill(lists.floor.begin(), lists.floor.end(), kInfinity);
  }

  void offer(Index vertex, Index other, double weight) {
    if (weight > lists.floor[vertex]) return;
    Index* index = lists.of(vertex);
    double* weights = &weights_[vertex * lists.k];
    const auto precedes = [&](std::size_t s) {
      return weight < weights[s] || (weight == weights[s] && other < index[s]);
    };
    std::size_t place = lists.k - 1;
    if (!precedes(place)) return;
    for (; place > 0 && precedes(place - 1); --place) {
      weights[place] = weights[place - 1];
      index[place] = index[place - 1];
    }
    weights[place] = weight;
    index[place] = other;
    lists.floor[vertex] = weights[lists.k - 1];
  }

  NeighborLists lists;

 private:
  Buffer<double> weights_;
};

}  // namespace

NeighborLists scan_neighbors(const PairScanner& scanner, std::size_t k, Team& team) {
  team.begin_phase("finding neighbours");
  const std::size_t n = scanner.size(), width = scanner.tile_width();
  const std::size_t blocks = (n + width - 1) / width;
  GrowingLists growing(n, k);
  const double* floor = growing.lists.floor.data();
  std::vector<std::mutex> block_locks(blocks);
  std::vector<std::vector<Edge>> hits_of_worker(team.size());

  const auto scan_blocks = [&](std::size_t row_block, std::size_t column_block, auto& hits) {
    const std::size_t row_end = std::min(n, (row_block + 1) * width);
    const Index first = Index(column_block * width), last = Index(std::min(n, first + width));
    std::array<Index, Tile::kMaxRows> rows;
    // Lists start empty, so at first every pair is a hit: small steps let the limits fall.
    const std::size_t step = row_block == column_block ? 6 : rows.size();
    for (std::size_t row = row_block * width; row < row_end; row += step) {
      const std::span<Index> some(rows.data(), std::min(step, row_end - row));
      std::iota(some.begin(), some.end(), Index(row));
      hits.clear();
      scanner.scan({some, floor + row, first, last, floor + first}, hits);
      for (const Edge& hit : hits) {
        growing.offer(hit.u, hit.v, hit.weight);
        growing.offer(hit.v, hit.u, hit.weight);
      }
      team.checkpoint();
    }
  };

  team.parallel_for(blocks, 1, [&](std::size_t block, std::size_t, std::size_t) {
    std::vector<Edge> hits;
    scan_blocks(block, block, hits);
  });
  // As in a round-robin tournament, each round pairs every block with one other, so tasks that
  // are taken in order seldom want the same lock.
  const std::size_t rounds = blocks | 1, matches = blocks / 2;
  std::atomic<std::size_t> next_task{0};
  team.parallel_for(rounds * matches, 1, [&](std::size_t, std::size_t, std::size_t worker) {
    const std::size_t task = next_task++, round = task / matches, apart = task % matches + 1;
    const std::size_t a = (round + apart) % rounds, b = (round + rounds - apart) % rounds;
    if (std::max(a, b) >= blocks) return;
    std::scoped_lock lock(block_locks[a], block_locks[b]);
    std::vector<Edge> hits = std::move(hits_of_worker[worker]);
    scan_blocks(std::min(a, b), std::max(a, b), hits);
    hits_of_worker[worker] = std::move(hits);
  });
  return std::move(growing.lists);
}

NeighborLists scan_queries(const PairScanner& scanner, std::size_t queries, Index first,
                           std::size_t k, Team& team) {
  team.begin_phase("finding neighbours");
  GrowingLists growing(queries, k);
  const std::vector<double> closed(Tile::kMaxColumns, -kInfinity);
  team.parallel_for(queries, Tile::kMaxRows, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::vector<Index> rows(end - begin);
    std::iota(rows.begin(), rows.end(), Index(begin));
    std::vector<Edge> hits;
    // Tiles start narrow, while the limits are still high.
    std::size_t width = Tile::kAlignment;
    for (std::size_t column = first; column < scanner.size();
         width = std::min(2 * width, scanner.tile_width())) {
      const std::size_t last = std::min(scanner.size(), column + width);
      hits.clear();
      scanner.scan({rows, &growing.lists.floor[begin], Index(column), Index(last), closed.data()},
                   hits);
      for (const Edge& hit : hits) growing.offer(hit.u, hit.v, hit.weight);
      column = last;
      team.checkpoint();
    }
  });
  return std::move(growing.lists);
}

}  // namespace spanwood
