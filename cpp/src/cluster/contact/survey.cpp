#include "cluster/contact/survey.hpp"

#include <bit>

namespace spanwood::contact {
namespace {

// Beyond this, a ratio of densities says no more about where a cluster ends.
constexpr double kDensityCap = 2.5;

// Borders by their pair of pieces, in a hash table that is at most half full.
class BorderTable {
 public:
  void add(const Border& part) {
    Index& place = find(part);
    if (place != kNoIndex) return borders[place] += part;
    place = Index(borders.size());
    borders.push_back(part);
    if (2 * borders.size() <= places_.size()) return;
    places_.assign(4 * places_.size(), kNoIndex);
    for (Index i = 0; i < borders.size(); ++i) find(borders[i]) = i;
  }

  std::vector<Border> borders;

 private:
  Index& find(const Border& key) {
    const std::uint64_t pair = std::uint64_t{key.first} << 32 | key.second;
    std::size_t i = pair * 0x9E3779B97F4A7C15 >> (64 - std::countr_zero(places_.size()));
    while (places_[i] != kNoIndex &&
           (borders[places_[i]].first != key.first || borders[places_[i]].second != key.second)) {
      i = (i + 1) & (places_.size() - 1);
    }
    return places_[i];
  }

  std::vector<Index> places_ = std::vector<Index>(1024, kNoIndex);
};

std::vector<Border> find_borders(const Contacts& contacts, const Buffer<Index>& label, Team& team) {
  const std::size_t n = contacts.size();
  // Blocks are summed apart and then in order, so that the number of threads cannot matter.
  const std::size_t block = std::max<std::size_t>(2048, n / 128);
  std::vector<std::vector<Border>> parts((n + block - 1) / block);
  team.parallel_for(n, block, [&](std::size_t begin, std::size_t end, std::size_t) {
    BorderTable table;
    const auto link = [&](Index u, Index v, const double& distance) {
      if (label[u] == label[v]) return;
      // Mutual neighbours are linked twice.
      const double contact = contacts.between(u, v, distance) / 2;
      const double log_density = (contacts.log_density[u] + contacts.log_density[v]) / 2;
      table.add({std::min(label[u], label[v]), std::max(label[u], label[v]), contact,
                 contact * log_density, distance});
    };
    for (Index i = Index(begin); i < end; ++i) {
      if (i + 1 < n) link(contacts.edges.row(i)[0], contacts.edges.row(i)[1], contacts.lengths[i]);
      if (!contacts.on_border(i, label)) continue;
      for (std::size_t j = 0; j < contacts.neighbors.cols; ++j) {
        link(i, contacts.neighbors.row(i)[j], contacts.distances.row(i)[j]);
      }
    }
    parts[begin / block] = std::move(table.borders);
  });
  BorderTable whole;
  for (const std::vector<Border>& part : parts) {
    team.checkpoint();
    for (const Border& border : part) whole.add(border);
  }
  std::ranges::sort(whole.borders, {},
                    [](const Border& b) { return std::pair{b.first, b.second}; });
  return std::move(whole.borders);
}

}  // namespace

Survey survey(const Contacts& contacts, const Partition& partition, Team& team) {
  std::vector<Piece> pieces(partition.size);
  for (std::size_t i = 0; i < contacts.size(); ++i) {
    const double rows = contacts.count[i];
    pieces[partition.label[i]] +=
        {rows, rows * contacts.log_spacing[i], rows * contacts.log_density[i]};
  }
  return {std::move(pieces), find_borders(contacts, partition.label, team)};
}

double gap(const Piece& a, const Piece& b, const Border& border) {
  return std::log(border.shortest) - std::max(a.log_spacing / a.rows, b.log_spacing / b.rows);
}

// The weights were fitted; docs/accuracy.md tells how.
CutEvidence weigh(const Piece& a, const Piece& b, const Border& border) {
  const double density_a = a.log_density / a.rows, density_b = b.log_density / b.rows;
  const double at_border = border.log_density / border.contact;
  CutEvidence e{.contact = border.contact,
                .gap = gap(a, b, border),
                .valley = std::min(kDensityCap, std::max(density_a, density_b) - at_border),
                .step = std::min(kDensityCap, std::abs(density_a - density_b)),
                .strength = 2 * std::log(std::min(a.rows, b.rows)) +
                            0.9 * std::log(std::max(a.rows, b.rows))};
  e.strength += kGapWeight * e.gap + 1.6 * e.valley + 0.3 * e.step - std::log(e.contact + 0.2);
  return e;
}

}  // namespace spanwood::contact
