#include <numeric>

#include "neighbors/norms.hpp"
#include "neighbors/scan_kernels.hpp"

namespace spanwood {
namespace {

// A width at which a tile's columns stay in the second-level cache.
std::size_t width_for(std::size_t bytes_per_column, std::size_t most) {
  constexpr std::size_t kStep = 48;
  return std::clamp(200'000 / bytes_per_column / kStep * kStep, kStep, most);
}

// Scans by computing every weight of a tile, a row at a time: fill(row, first, last, weights).
template <class Fill>
void scan_by_rows(const Tile& tile, std::vector<Edge>& hits, Fill fill) {
  const double* limits = tile.column_limits;
  // Columns at either end whose limit is -infinity matter only to a row with a limit of its own.
  Index open_first = tile.first, open_last = tile.last;
  while (open_first < open_last && limits[open_first - tile.first] == -kInfinity) ++open_first;
  while (open_first < open_last && limits[open_last - 1 - tile.first] == -kInfinity) --open_last;
  alignas(64) double weights[Tile::kMaxColumns];
  for (std::size_t r = 0; r < tile.rows.size(); ++r) {
    const Index row = tile.rows[r];
    const bool closed = tile.row_limits[r] == -kInfinity;
    const Index first = std::max(row + 1, closed ? open_first : tile.first);
    const Index last = closed ? open_last : tile.last;
    if (first >= last) continue;
    fill(row, first, last, weights);
    dispatch([&](auto isa) {
      select_pairs<isa>(row, tile.row_limits[r], first, last, weights,
                        limits + (first - tile.first), hits);
    });
  }
}

class WeightScanner final : public PairScanner {
 public:
  explicit WeightScanner(const PairWeights& weights) : weights_(weights) {}
  std::size_t size() const override { return weights_.size(); }
  std::size_t tile_width() const override { return size() < 4096 ? 192 : Tile::kMaxColumns; }
  void scan(const Tile& tile, std::vector<Edge>& hits) const override {
    scan_by_rows(tile, hits, [&](auto... run) { weights_.fill(run...); });
  }

 private:
  const PairWeights& weights_;
};

// Points, of which a scanner keeps a copy in a layout of its own.
class PointScanner : public PairScanner {
 public:
  explicit PointScanner(MatrixView<double> points) : points_(points) {}
  std::size_t size() const final { return order_.size(); }
  bool rearrange(std::span<const Index> order, Team& team) final {
    order_.assign(order.begin(), order.end());
    pack(team);
    return true;
  }

 protected:
  virtual void pack(Team& team) = 0;
  std::size_t dimensions() const { return points_.cols; }
  const double* point(std::size_t item) const { return points_.row(order_[item]); }

  template <class Body>
  void each_item(Team& team, Body body) const {
    const std::size_t grain = (1 + 2048 / dimensions()) * Tile::kAlignment;
    team.parallel_for(size(), grain, [&](std::size_t begin, std::size_t end, std::size_t) {
      for (std::size_t i = begin; i < end; ++i) body(i);
    });
  }

 private:
  MatrixView<double> points_;
  Buffer<Index> order_;
};

class NormScanner final : public PointScanner {
 public:
  NormScanner(MatrixView<double> points, Norm norm) : PointScanner(points), norm_(norm) {}
  std::size_t tile_width() const override {
    return width_for(dimensions() * sizeof(double) * (has_own_policy(norm_) ? 1 : 16), 384);
  }

  void scan(const Tile& tile, std::vector<Edge>& hits) const override {
    scan_by_rows(tile, hits, [&](Index row, Index first, Index last, double* reduced) {
      if (has_own_policy(norm_)) {
        return dispatch(
            [&](auto isa) { measure_run<isa>(point(row), panels_, norm_, first, last, reduced); });
      }
      for (Index j = first; j < last; ++j) {
        reduced[j - first] = reduced_distance(norm_, point(row), point(j), dimensions());
      }
    });
  }

 private:
  void pack(Team& team) override {
    if (!has_own_policy(norm_)) return;
    panels_ = Panels<double>(size(), dimensions());
    each_item(team, [&](std::size_t i) {
      for (std::size_t c = 0; c < dimensions(); ++c)
        panels_.of(i)[c * panels_.kWidth] = point(i)[c];
    });
  }

  Norm norm_;
  Panels<double> panels_{0, 0};
};

// Rules out most pairs by dot products in single precision, and measures the rest exactly.
class EuclideanScanner final : public PointScanner {
 public:
  using PointScanner::PointScanner;
  std::size_t tile_width() const override {
    return width_for(dimensions() * sizeof(float), size() < 4096 ? 192 : 384);
  }

  void scan(const Tile& tile, std::vector<Edge>& hits) const override {
    const std::size_t begin = hits.size();
    dispatch([&](auto isa) { filter_pairs<isa>(rough_, tile, hits); });
    // Several sums at once hide the latency of a long chain of additions.
    constexpr std::size_t kTogether = 4;
    std::size_t kept = begin;
    for (std::size_t h = begin; h < hits.size(); h += kTogether) {
      const std::size_t count = std::min(kTogether, hits.size() - h);
      const double *a[kTogether], *b[kTogether];
      double sums[kTogether] = {};
      for (std::size_t i = 0; i < kTogether; ++i) {
        a[i] = point(hits[h + std::min(i, count - 1)].u);
        b[i] = point(hits[h + std::min(i, count - 1)].v);
      }
      for (std::size_t c = 0; c < dimensions(); ++c) {
        for (std::size_t i = 0; i < kTogether; ++i)
          sums[i] = Squares::add(sums[i], a[i][c] - b[i][c]);
      }
      for (std::size_t i = 0; i < count; ++i) {
        const Edge pair = hits[h + i];
        hits[kept] = {sums[i], pair.u, pair.v};
        kept += sums[i] <= pair.weight;
      }
    }
    hits.resize(kept);
  }

 private:
  // The filter's error grows with the distance from the centre, so outliers must not move it.
  std::vector<double> sample_median() const {
    std::vector<double> centre(dimensions()), sample(std::min<std::size_t>(1 + size() / 32, 31));
    for (std::size_t c = 0; c < dimensions(); ++c) {
      for (std::size_t s = 0; s < sample.size(); ++s) {
        sample[s] = point(size() * (2 * s + 1) / (2 * sample.size()))[c];
      }
      std::nth_element(sample.begin(), sample.begin() + sample.size() / 2, sample.end());
      centre[c] = sample[sample.size() / 2];
    }
    return centre;
  }

  void pack(Team& team) override {
    const std::size_t d = dimensions();
    const std::vector<double> centre = sample_median();
    // Rounding the points and summing d products err by less than (2d + 12) 2^-24 of the two half
    // norms, to first order. Doubling that covers the higher orders.
    rough_ = {Buffer<float>(size() * d), Panels<float>(size(), d),
              Buffer<float>(size() + Tile::kAlignment, 0), double(2 * d + 16) * 0x1p-23};
    each_item(team, [&](std::size_t i) {
      float *row = &rough_.rows[i * d], *column = rough_.columns.of(i);
      double norm = 0;
      for (std::size_t c = 0; c < d; ++c) {
        row[c] = column[c * Tile::kAlignment] = float((point(i)[c] - centre[c]) * rough_.kScale);
        norm += double(row[c]) * row[c];
      }
      rough_.half_norms[i] = float(norm / 2 * (1 - rough_.tolerance));
    });
  }

  RoughPoints rough_{{}, {0, 0}, {}, 0};
};

}  // namespace

std::unique_ptr<PairScanner> make_scanner(const PairWeights& weights) {
  return std::make_unique<WeightScanner>(weights);
}

std::unique_ptr<PairScanner> make_scanner(MatrixView<double> points, Norm norm, Team& team) {
  std::unique_ptr<PairScanner> scanner;
  if (norm.p == 2) {
    scanner = std::make_unique<EuclideanScanner>(points);
  } else {
    scanner = std::make_unique<NormScanner>(points, norm);
  }
  Buffer<Index> all(points.rows);
  std::iota(all.begin(), all.end(), Index{0});
  scanner->rearrange(all, team);
  return scanner;
}

}  // namespace spanwood
