#include "cluster/contact/compact.hpp"

#include <ranges>
#include <utility>

namespace spanwood::contact {

mixture::Rivals rivals_of(Survey clusters) {
  std::ranges::stable_sort(clusters.borders, std::greater{}, &Border::contact);
  mixture::Rivals rivals(clusters.pieces.size());
  for (Index c = 0; c < rivals.size(); ++c) rivals[c] = {c};
  for (const Border& border : clusters.borders) {
    for (const auto& [own, other] :
         {std::pair{border.first, border.second}, std::pair{border.second, border.first}}) {
      if (rivals[own].size() <= kContactNeighbors) rivals[own].push_back(other);
    }
  }
  return rivals;
}

std::vector<Index> relaxed(const Sample& sample, const Partition& groups,
                           const mixture::Rivals& rivals, Team& team) {
  std::vector<Index> labels = sample.labels(groups);
  for (int step = 0; step < kRelaxingSteps; ++step) {
    const Centres centres(sample, labels, groups.size);
    // Within half of the way to the nearest rival, a point need not be compared with any.
    std::vector<double> safe(groups.size, kInfinity);
    for (Index c = 0; c < groups.size; ++c) {
      for (const Index rival : rivals[c] | std::views::drop(1)) {
        safe[c] = std::min(safe[c], centres.squared_distance(rival, centres.of(c)) / 4);
      }
    }
    bool has_moved = false;
    for (std::size_t s = 0; s < sample.size(); ++s) {
      if (s % 1024 == 0) team.checkpoint();
      const Index home = groups.label[sample.grain[s]];
      Index nearest = home;
      double least = centres.squared_distance(home, sample.at(s));
      if (least > safe[home]) {
        for (const Index rival : rivals[home] | std::views::drop(1)) {
          const double distance = centres.squared_distance(rival, sample.at(s));
          nearest = distance < least ? rival : nearest;
          least = std::min(least, distance);
        }
      }
      has_moved |= std::exchange(labels[s], nearest) != nearest;
    }
    if (!has_moved) break;
  }
  return labels;
}

CompactClusters::CompactClusters(const Contacts& contacts, const Grains& grains,
                                 const Sample& sample, const Partition& groups, Team& team)
    : contacts_(contacts),
      sample_(sample),
      rivals_(rivals_of(grouped(grains.survey, groups))),
      labels_(relaxed(sample, groups, rivals_, team)),
      centres_(sample, labels_, groups.size),
      members_({{labels_.begin(), labels_.end()}, groups.size}) {}

Index CompactClusters::nearest_rival(Index cluster) const {
  return std::ranges::min(rivals_[cluster] | std::views::drop(1), {}, [&](Index rival) {
    return centres_.squared_distance(rival, centres_.of(cluster));
  });
}

Dip CompactClusters::dip_between(Index a, Index b) const {
  const double squared_length = centres_.squared_distance(a, centres_.of(b));
  if (members_.of(a).empty() || members_.of(b).empty() || !(squared_length > 0)) return {};
  double step = 0;
  for (std::size_t p = 0; p < sample_.dimensions; ++p) {
    const double slope = (centres_.of(b)[p] - centres_.of(a)[p]) / squared_length;
    step = std::hypot(step, slope * contacts_.coordinates.steps()[p]);
  }
  Profile profile(0, 1, step);
  add_side(a, b, profile, 0);
  add_side(b, a, profile, 1);
  return profile.deepest(contacts_.constants.compact_floor);
}

// `origin` is the place of the side's own centre, 0 or 1.
void CompactClusters::add_side(Index own, Index other, Profile& profile, double origin) const {
  const std::size_t d = sample_.dimensions;
  const double* centre = centres_.of(own);
  const double squared_length = centres_.squared_distance(other, centre);
  std::vector<double> line(d), on_border(d);
  for (std::size_t p = 0; p < d; ++p) line[p] = centres_.of(other)[p] - centre[p];
  for (const Index s : members_.of(own)) {
    const double* x = sample_.at(s);
    const double along = sum_of(d, [&](std::size_t p) { return (x[p] - centre[p]) * line[p]; });
    for (std::size_t p = 0; p < d; ++p) {
      on_border[p] = x[p] + (0.5 - along / squared_length) * line[p];
    }
    const double reach = centres_.squared_distance(own, on_border.data());
    const auto is_nearer = [&](Index third) {
      return third != other && centres_.squared_distance(third, on_border.data()) < reach;
    };
    if (std::ranges::any_of(rivals_[own] | std::views::drop(1), is_nearer)) continue;

    // The point is taken out of its centre; else many columns fake a dip.
    const double rest = centres_.shares[own] - sample_.shares[s];
    const double shift = members_.of(own).size() > 1 && rest > 0 ? sample_.shares[s] / rest : 0;
    const double square = centres_.squared_distance(own, x);
    const double place = (1 + shift) * (along + shift * square) /
                         (squared_length + shift * (2 * along + shift * square));
    const Index point = sample_.points[s];
    profile.add(origin + (1 - 2 * origin) * place, sample_.strides[s] * contacts_.rows[point],
                sample_.strides[s] * clump(contacts_, point));
  }
}

}  // namespace spanwood::contact
