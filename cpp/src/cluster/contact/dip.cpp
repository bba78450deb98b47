#include "cluster/contact/dip.hpp"

#include "cluster/contact/discriminant.hpp"
#include "cluster/contact/statistics.hpp"

namespace spanwood::contact {
namespace {

using Sides = std::array<Side, 2>;

// Points spread evenly over some grains.
Side sample_side(const Members& members, std::span<const Index> grains) {
  std::size_t total = 0, before = 0;
  for (const Index grain : grains) total += members.of(grain).size();
  const std::size_t count = std::min(total, kTestedPoints / 2);
  Side side{{}, double(total) / double(count)};
  side.points.reserve(count);
  std::size_t next = total / (2 * count);
  for (const Index grain : grains) {
    const std::span<const Index> own = members.of(grain);
    for (; next < before + own.size(); next = (2 * side.points.size() + 1) * total / (2 * count)) {
      side.points.push_back(own[next - before]);
    }
    before += own.size();
  }
  return side;
}

Sides sample_sides(const Grains& grains, const PiecePair& pieces) {
  return {sample_side(grains.members, pieces[0]), sample_side(grains.members, pieces[1])};
}

// `place(point, side)` for every point.
Places placed(const Sides& sides, double step, auto place) {
  Places places{{}, step};
  for (std::size_t side = 0; side < 2; ++side) {
    for (const Index point : sides[side].points) places.of_side[side].push_back(place(point, side));
  }
  return places;
}

double median_place(const Contacts& contacts, const Side& side, const std::vector<double>& places) {
  if (contacts.all_equal) return median(places);
  std::vector<std::pair<double, double>> order;
  double rest = 0;
  for (std::size_t s = 0; s < places.size(); ++s) {
    rest += order.emplace_back(places[s], contacts.mass[side.points[s]]).second / 2;
  }
  std::ranges::sort(order);
  for (const auto& [place, mass] : order) {
    if ((rest -= mass) <= 0) return place;
  }
  return order.back().first;
}

// The dip between the sides' medians, if the first is the lower.
Dip dip_between(const Contacts& contacts, const Sides& sides, const Places& places, auto clump_of) {
  const double low = median_place(contacts, sides[0], places.of_side[0]);
  const double high = median_place(contacts, sides[1], places.of_side[1]);
  if (!(high > low && high - low < kInfinity)) return {};
  Profile profile(low, high, places.step);
  for (std::size_t side = 0; side < 2; ++side) {
    const auto& [points, stride] = sides[side];
    for (std::size_t s = 0; s < points.size(); ++s) {
      profile.add(places.of_side[side][s], stride * contacts.rows[points[s]],
                  stride * clump_of(contacts, points[s]));
    }
  }
  return profile.deepest(contacts.constants.dip_floor);
}

}  // namespace

Dip dip_along_line(const Contacts& contacts, const Grains& grains, const PiecePair& pieces) {
  const Sides sides = sample_sides(grains, pieces);
  return dip_between(contacts, sides, places_on_discriminant(contacts, sides), clump);
}

Dip dip_along_paths(const Contacts& contacts, const Grains& grains, const Paths& paths,
                    const PiecePair& pieces) {
  const Sides sides = sample_sides(grains, pieces);
  const std::vector<Paths::Entry> entries = paths.from_border(pieces[0], pieces[1]);
  const Places places = placed(sides, 0, [&](Index point, std::size_t side) {
    return (side == 0 ? -1 : 1) * paths.length_to(point, entries);
  });
  return dip_between(contacts, sides, places, clump);
}

Dip dip_along_density(const Contacts& contacts, const Grains& grains, const PiecePair& pieces) {
  Sides sides = sample_sides(grains, pieces);
  const std::size_t rank = spacing_rank(contacts.size());
  // One point's density is too rough a guide, so its close neighbours' count as well.
  Places places = placed(sides, kDensityStep, [&](Index point, std::size_t) {
    double sum = contacts.log_density[point];
    for (const Index other : std::span(contacts.neighbors.row(point), rank)) {
      sum += contacts.log_density[other];
    }
    return sum / double(rank + 1);
  });
  if (median_place(contacts, sides[0], places.of_side[0]) >
      median_place(contacts, sides[1], places.of_side[1])) {
    std::swap(sides[0], sides[1]);
    std::swap(places.of_side[0], places.of_side[1]);
  }
  // All the rows of a point have one density, even if rounding made them equal.
  return dip_between(contacts, sides, places, [](const Contacts& all, Index point) {
    return std::max(all.rows[point], clump(all, point));
  });
}

}  // namespace spanwood::contact
