#include "cluster/contact/survey.hpp"

#include <bit>
#include <tuple>

namespace spanwood::contact {
namespace {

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

  std::vector<Border> sorted() && {
    std::ranges::sort(borders, {}, [](const Border& b) { return std::pair{b.first, b.second}; });
    return std::move(borders);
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
    const auto link = [&](Index u, Index v, const double& length) {
      if (label[u] == label[v]) return;
      const double distance = contacts.link_length(u, v, length);
      // Mutual neighbours are linked twice.
      const double contact = contacts.between(u, v, distance) / 2;
      const double log_density = (contacts.log_density[u] + contacts.log_density[v]) / 2;
      table.add({std::min(label[u], label[v]), std::max(label[u], label[v]), contact,
                 contact * log_density, distance, u, v});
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
  // So far these were plain lengths.
  for (Border& border : whole.borders) border.log_shortest = std::log(border.log_shortest);
  return std::move(whole).sorted();
}

}  // namespace

double Survey::mass() const {
  double sum = 0;
  for (const Piece& piece : pieces) sum += piece.mass;
  return sum;
}

double Survey::crossing() const {
  double sum = 0;
  for (const Border& border : borders) sum += border.contact;
  return sum / mass();
}

double Survey::leak(const Border& border, const ContactConstants& constants) const {
  return (border.contact + constants.least_contact) *
         (1 / pieces[border.first].mass + 1 / pieces[border.second].mass);
}

double Survey::leak(const ContactConstants& constants) const {
  double sum = 0;
  for (const Border& border : borders) sum += leak(border, constants);
  return sum;
}

Survey survey(const Contacts& contacts, const Partition& partition, Team& team) {
  std::vector<Piece> pieces(partition.size);
  for (std::size_t i = 0; i < contacts.size(); ++i) {
    if (i % Team::kLightGrain == 0) team.checkpoint();
    const double mass = contacts.mass[i];
    Piece& sums = pieces[partition.label[i]];
    sums.rows += contacts.rows[i];
    sums.mass += mass;
    sums.log_spacing += mass * contacts.log_spacing[i];
    sums.log_density += mass * contacts.log_density[i];
  }
  for (Piece& p : pieces) {
    p = {p.rows, p.mass, std::log(p.mass), p.log_spacing / p.mass, p.log_density / p.mass};
  }
  return {std::move(pieces), find_borders(contacts, partition.label, team)};
}

Survey grouped(const Survey& grains, const Partition& groups) {
  std::vector<Piece> pieces(groups.size);
  for (std::size_t g = 0; g < grains.pieces.size(); ++g)
    pieces[groups.label[g]] += grains.pieces[g];
  BorderTable table;
  for (Border border : grains.borders) {
    std::tie(border.first, border.second) =
        std::minmax(groups.label[border.first], groups.label[border.second]);
    if (border.first != border.second) table.add(border);
  }
  return {std::move(pieces), std::move(table).sorted()};
}

}  // namespace spanwood::contact
