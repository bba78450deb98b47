#include "cluster/contact/paths.hpp"

#include <queue>

namespace spanwood::contact {

Paths::Paths(const Contacts& contacts, const Grains& grains)
    : contacts_(contacts), grains_(grains), exits_(grains.size()) {
  const Buffer<Index>& grain = grains.of_point.label;
  for (const Border& border : grains.survey.borders) {
    const Index u = border.shortest_from, v = border.shortest_to;
    const double length = contacts.coordinates.distance(u, v);
    exits_[grain[u]].push_back({grain[v], v, length});
    exits_[grain[v]].push_back({grain[u], u, length});
  }
}

// Dijkstra's algorithm.
std::vector<Paths::Entry> Paths::from_border(std::span<const Index> a,
                                             std::span<const Index> b) const {
  std::vector<signed char> side(exits_.size());
  for (const Index grain : a) side[grain] = -1;
  for (const Index grain : b) side[grain] = 1;
  std::vector<Entry> entries(exits_.size());
  using Arrival = std::pair<double, Index>;
  std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> queue;
  const auto arrive = [&](const Exit& exit, double length) {
    if (!(length < entries[exit.grain].length)) return;
    entries[exit.grain] = {exit.point, length};
    queue.emplace(length, exit.grain);
  };
  for (const std::span<const Index> piece : {a, b}) {
    for (const Index grain : piece) {
      for (const Exit& exit : exits_[grain]) {
        if (side[exit.grain] == -side[grain]) arrive(exit, exit.length / 2);
      }
    }
  }
  while (!queue.empty()) {
    const auto [length, grain] = queue.top();
    queue.pop();
    if (length > entries[grain].length) continue;
    for (const Exit& exit : exits_[grain]) {
      // No way out is shorter than the link itself, which spares measuring most of them.
      if (side[exit.grain] != side[grain] || length + exit.length >= entries[exit.grain].length) {
        continue;
      }
      const double across = contacts_.coordinates.distance(entries[grain].point, exit.point);
      arrive(exit, length + std::max(across, exit.length));
    }
  }
  return entries;
}

double Paths::length_to(Index point, const std::vector<Entry>& entries) const {
  const Entry& entry = entries[grains_.of_point.label[point]];
  if (entry.point == kNoIndex) return kInfinity;
  return entry.length + contacts_.coordinates.distance(entry.point, point);
}

}  // namespace spanwood::contact
