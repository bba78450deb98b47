#include "cluster/contact/profile.hpp"

#include <numbers>

namespace spanwood::contact {

Profile::Profile(double from, double to, double step)
    : from_(from),
      unit_((to - from) / kSteps),
      width_(std::max(kKernelWidth * kSteps, step / 2 / std::abs(unit_))) {}

void Profile::add(double place, double rows, double clump) {
  place = (place - from_) / unit_;
  const double first = std::max(0.0, std::ceil(place - kKernelReach * width_));
  const double last = std::min(double(kSteps), place + kKernelReach * width_);
  if (!(first <= last && std::isfinite(place))) return;
  // The ratio of one value of the kernel to the next falls by a constant factor.
  const double curvature = 1 / (width_ * width_), offset = first - place;
  const double fall = std::exp(-curvature);
  double share = rows * std::exp(-curvature * offset * offset / 2);
  double ratio = std::exp(-curvature * (offset + 0.5));
  for (auto j = std::size_t(first); j <= std::size_t(last); ++j, share *= ratio, ratio *= fall) {
    height_[j] += share;
    variance_[j] += share * clump;
  }
}

Dip Profile::fall(std::size_t peak, std::size_t trough, double floor) const {
  const double top = height_[peak], bottom = height_[trough];
  const double clump = (variance_[peak] + variance_[trough]) / (top + bottom);
  if (!(top > bottom) || top < kLeastPeak * clump) return {};
  // The root of a Poisson count has the variance 1/4; under this kernel, 1/4 over root 2.
  const double error = std::sqrt(clump / 2 / std::numbers::sqrt2);
  return {std::log((top + clump) / (bottom + clump)),
          (std::sqrt(floor * top) - std::sqrt(bottom)) / error};
}

Dip Profile::deepest(double floor) const {
  const auto highest = [&](std::size_t begin, std::size_t end) {
    return std::size_t(std::max_element(&height_[begin], height_.data() + end) - height_.data());
  };
  Dip dip;
  for (std::size_t trough = 1; trough < kSteps; ++trough) {
    const Dip left = fall(highest(0, trough), trough, floor);
    const Dip right = fall(highest(trough + 1, kSteps + 1), trough, floor);
    dip.depth = std::max(dip.depth, std::min(left.depth, right.depth));
    dip.significance = std::max(dip.significance, std::min(left.significance, right.significance));
  }
  return dip;
}

double clump(const Contacts& contacts, Index point) {
  const double* distances = contacts.distances.row(point);
  double rows = contacts.rows[point];
  if (distances[0] <= 2 * contacts.coordinates.cell_diagonal() || contacts.are_heaps) {
    return std::min(rows, 1.0);
  }
  const double coincident = kCoincident * distances[contacts.distances.cols - 1];
  for (std::size_t j = 0; distances[j] < coincident; ++j) {
    rows += contacts.rows[contacts.neighbors.row(point)[j]];
  }
  return rows;
}

}  // namespace spanwood::contact
