#include "cluster/acmst/sites.hpp"

#include <array>
#include <numeric>

namespace spanwood::acmst {
namespace {

// The columns in descending order of variance.
std::vector<std::size_t> widest_first(MatrixView<double> points, Team& team) {
  std::vector<double> sum(points.cols), squares(points.cols);
  for (std::size_t i = 0; i < points.rows; ++i) {
    if (i % 1024 == 0) team.checkpoint();
    for (std::size_t c = 0; c < points.cols; ++c) {
      const double offset = points.row(i)[c] - points.row(0)[c];
      sum[c] += offset;
      squares[c] += offset * offset;
    }
  }
  const auto spread = [&](std::size_t c) { return squares[c] - sum[c] * sum[c] / points.rows; };
  std::vector<std::size_t> columns(points.cols);
  std::iota(columns.begin(), columns.end(), 0);
  std::ranges::stable_sort(columns, std::greater{}, spread);
  return columns;
}

struct Entry {
  double key;
  Index point;
  Index source;
};

// Moves the `half` entries that are lowest along the widest column to the front. Where even that
// column is narrow beside the neighbours' distances, as in many dimensions, no box would prune,
// and the entries are parted by density instead.
void split(std::span<Entry> entries, std::size_t half, MatrixView<double> points,
           const Densities& densities, std::span<const std::size_t> columns) {
  constexpr std::size_t kSample = 64;
  const std::size_t stride = 1 + entries.size() / kSample;
  std::size_t widest = columns[0];
  double extent = 0, radius = kInfinity;
  for (const std::size_t c : columns) {
    double low = kInfinity, high = -kInfinity;
    for (std::size_t i = 0; i < entries.size(); i += stride) {
      low = std::min(low, points.row(entries[i].point)[c]);
      high = std::max(high, points.row(entries[i].point)[c]);
      radius = std::min(radius, densities.radius[entries[i].point]);
    }
    if (high - low > extent) extent = high - low, widest = c;
  }
  const bool by_density = extent < 2 * radius;
  for (Entry& entry : entries) {
    entry.key = by_density ? densities.log_density[entry.point] : points.row(entry.point)[widest];
  }
  std::ranges::nth_element(entries, entries.begin() + half, {}, &Entry::key);
}

}  // namespace

Sites::Sites(const DistinctPoints& points, const Densities& densities,
             std::span<const Index> chosen, Team& team)
    : dimensions(points.dimensions),
      source(chosen.size()),
      point(chosen.size()),
      log_density(chosen.size()),
      density(chosen.size()),
      box_columns_(std::min(dimensions, kMaxBoxColumns)),
      kernel_(dispatch([](auto isa) { return &cell_distances<isa>; })),
      coordinates_(chosen.size() * dimensions),
      panels_(cells() * kCellSize * dimensions, kInfinity) {
  const MatrixView<double> table = points.view();
  const std::vector<std::size_t> columns = widest_first(table, team);
  const std::size_t n = chosen.size();
  Buffer<Entry> entries(n);
  team.for_each(n, [&](std::size_t i) { entries[i] = {0, chosen[i], Index(i)}; });
  for (std::size_t run = std::bit_ceil(n); run > kCellSize; run /= 2) {
    team.parallel_for(n, std::max(run, Team::kLightGrain), [&](auto begin, auto end, auto) {
      for (; begin + run / 2 < end; begin += run) {
        split({&entries[begin], std::min(run, end - begin)}, run / 2, table, densities,
              {columns.data(), box_columns_});
      }
    });
  }
  team.for_each(n, [&](std::size_t site) {
    source[site] = entries[site].source;
    point[site] = entries[site].point;
    log_density[site] = densities.log_density[point[site]];
    density[site] = WideSum::from_log(log_density[site]);
    double* const lane = &panels_[cell_of(site) * kCellSize * dimensions + site % kCellSize];
    for (std::size_t c = 0; c < dimensions; ++c) {
      lane[c * kCellSize] = coordinates_[site * dimensions + c] =
          table.row(point[site])[columns[c]];
    }
  });
}

double Sites::long_squared_distance(const double* x, const double* y) const {
  std::array<double, 8> sums{};
  std::size_t c = 0;
  for (; c + sums.size() <= dimensions; c += sums.size()) {
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i] += (x[c + i] - y[c + i]) * (x[c + i] - y[c + i]);
    }
  }
  double sum = c > 0 ? std::reduce(sums.begin(), sums.end()) : 0;
  for (; c < dimensions; ++c) sum += (x[c] - y[c]) * (x[c] - y[c]);
  return sum;
}

}  // namespace spanwood::acmst
