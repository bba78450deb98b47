#pragma once

#include <bit>
#include <span>

#include "cluster/acmst/cell_distances.hpp"
#include "cluster/acmst/formulas.hpp"
#include "cluster/acmst/projection.hpp"
#include "spanwood/acmst.hpp"

namespace spanwood::acmst {

inline Index cell_of(Index site) { return site / kCellSize; }
inline Mask bit_of(Index site) { return Mask{1} << site % kCellSize; }

template <class Visit>
void for_each_site(Index cell, Mask mask, Visit&& visit) {
  for (; mask != 0; mask &= mask - 1) visit(cell * kCellSize + Index(std::countr_zero(mask)));
}

struct AdmitsAll {
  bool operator()(Index, double) const { return true; }
};

// The points in k-d order, where a point's place is its *site*. A *cell* is kCellSize consecutive
// sites, and every aligned run of 2^i cells is a node of the k-d tree.
class Sites {
 public:
  // One site for each entry of `chosen`; `source` tells which.
  Sites(const DistinctPoints& points, const Densities& densities, std::span<const Index> chosen,
        Team& team);

  Index size() const { return Index(point.size()); }
  Index cells() const { return cell_of(size() - 1) + 1; }
  const double* at(Index site) const { return coordinates_.data() + site * dimensions; }

  double squared_distance(Index a, Index b) const {
    const double *x = at(a), *y = at(b);
    if (dimensions == 2) return (x[0] - y[0]) * (x[0] - y[0]) + (x[1] - y[1]) * (x[1] - y[1]);
    return long_squared_distance(x, y);
  }
  // Calls visit(site, squared distance) for the chosen sites of a cell within `limit` of `from`.
  // Where exact distances are costly, admits(site, a lower bound) may first rule a site out.
  template <class Visit, class Admits = AdmitsAll>
  void for_each_within(Index from, Index cell, Mask chosen, double limit, Visit&& visit,
                       Admits&& admits = {}) const {
    CellLengths lengths;
    if (!projected_panels_.empty()) {
      // (length + the error of all columns)^2 is less than 1.001 length^2 + margin.
      const double margin = 1e4 * box_error_ * box_error_;
      const double* const panel = projected_panels_.data() + cell * kCellSize * box_columns_;
      chosen &=
          kernel_(projected(from), panel, box_columns_, 1.001 * limit + margin, lengths.data());
      for_each_site(cell, chosen, [&](Index site) {
        if (!admits(site, (lengths[site % kCellSize] - margin) / 1.001)) chosen ^= bit_of(site);
      });
    }
    // With few sites, most of the kernel's lanes would be wasted.
    // The baseline instruction set has no popcount, so the usual case does without.
    const Mask but_first = chosen & (chosen - 1);
    if (projected_panels_.empty() ? (but_first & (but_first - 1)) == 0
                                  : std::popcount(chosen) <= 8) {
      return for_each_site(cell, chosen, [&](Index site) {
        if (const double length = squared_distance(from, site); length <= limit)
          visit(site, length);
      });
    }
    const double* const panel = panels_.data() + cell * kCellSize * dimensions;
    chosen &= kernel_(at(from), panel, dimensions, limit, lengths.data());
    for_each_site(cell, chosen, [&](Index site) { visit(site, lengths[site % kCellSize]); });
  }
  double log_volume(double squared_radius) const {
    return 0.5 * double(dimensions) * std::log(squared_radius);
  }
  // Of the ball that holds `expected` points at the given density; rounded up past any tie.
  double squared_radius(double expected, double log_density) const {
    return kBeyondTies * std::exp((std::log(expected) - log_density) * 2 / double(dimensions));
  }
  // Two sites as one number, which orders tied pairs.
  std::uint64_t tie_break(Index a, Index b) const {
    return Edge::between(point[a], point[b], 0).ends();
  }

  // A box is box_size() numbers: the low and the high end of each column in turn.
  std::size_t box_size() const { return 2 * box_columns_; }
  void start_box(double* box, Index site) const {
    for (std::size_t c = 0; c < box_columns_; ++c) box[2 * c] = box[2 * c + 1] = projected(site)[c];
  }
  void widen_box(double* box, Index site) const {
    for (std::size_t c = 0; c < box_columns_; ++c) {
      box[2 * c] = std::min(box[2 * c], projected(site)[c]);
      box[2 * c + 1] = std::max(box[2 * c + 1], projected(site)[c]);
    }
  }
  void join_boxes(double* box, const double* a, const double* b) const {
    for (std::size_t c = 0; c < box_size(); c += 2) {
      box[c] = std::min(a[c], b[c]);
      box[c + 1] = std::max(a[c + 1], b[c + 1]);
    }
  }
  double squared_gap(const double* a, const double* b) const {
    const auto square = [&](std::size_t c) {
      const double gap = std::max(a[c], b[c]) - std::min(a[c + 1], b[c + 1]) - box_error_;
      return (gap + std::abs(gap)) * gap * 0.5;  // zero where they overlap, without a branch
    };
    if (box_columns_ == 2) return square(0) + square(2);
    double sum = 0;
    for (std::size_t c = 0; c < box_size(); c += 2) sum += square(c);
    return sum;
  }

  const std::size_t dimensions;
  Buffer<Index> source;
  Buffer<Index> point;
  Buffer<double> log_density;
  Buffer<WideSum> density;

 private:
  double long_squared_distance(const double* x, const double* y) const;

  const double* projected(Index site) const { return projected_.data() + site * box_columns_; }

  std::size_t box_columns_;
  double box_error_;
  decltype(&cell_distances<Isa::baseline>) const kernel_;
  Buffer<double> coordinates_;  // site by site
  Buffer<double> panels_;       // the same, column by column within each cell
  Buffer<double> projected_;
  Buffer<double> projected_panels_;  // empty unless an axis tells far more than a column
};

}  // namespace spanwood::acmst
