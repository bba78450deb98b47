#include "cluster/contact/mixture.hpp"

#include <numbers>

namespace spanwood::contact {
namespace {

constexpr int kMostSteps = 25;
constexpr double kLeastGain = 1e-3;       // of a step, in nats per row
constexpr int kStepsBetweenSearches = 5;  // in between, a block keeps to the components it has

// Overwrites a matrix by its Cholesky factor, and returns the log of the factor's determinant.
double factorise(double* matrix, std::size_t d) {
  double log_determinant = 0;
  for (std::size_t p = 0; p < d; ++p) {
    for (std::size_t q = 0; q <= p; ++q) {
      double rest = matrix[p * d + q];
      for (std::size_t r = 0; r < q; ++r) rest -= matrix[p * d + r] * matrix[q * d + r];
      matrix[p * d + q] = q < p ? rest / matrix[q * d + q] : std::sqrt(rest);
    }
    log_determinant += std::log(matrix[p * d + p]);
  }
  return log_determinant;
}

// Overwrites a lower triangle by its inverse.
void invert_triangle(double* matrix, std::size_t d) {
  for (std::size_t p = 0; p < d; ++p) {
    for (std::size_t q = 0; q < p; ++q) {
      double sum = 0;
      for (std::size_t r = q; r < p; ++r) sum += matrix[p * d + r] * matrix[r * d + q];
      matrix[p * d + q] = -sum / matrix[p * d + p];
    }
    matrix[p * d + p] = 1 / matrix[p * d + p];
  }
}

// Copies the first kBlock of the chosen rows, column by column; spare lanes repeat the last.
void gather(const double* table, std::size_t d, std::span<const Index> chosen, Lanes* block) {
  for (std::size_t lane = 0; lane < kBlock; ++lane) {
    const double* row = table + chosen[std::min(lane, chosen.size() - 1)] * d;
    for (std::size_t p = 0; p < d; ++p) block[p][lane] = row[p];
  }
}

}  // namespace

Mixture::Mixture(const Sample& sample, const Partition& start, Team& team)
    : sample_(&sample),
      d_(sample.dimensions()),
      components_{d_, std::vector<double>(start.size), std::vector<double>(start.size * d_),
                  std::vector<double>(start.size * d_ * d_)},
      weights_(start.size),
      covariances_(start.size * d_ * d_) {
  require(d_ <= kMostColumns, "too many columns for a mixture");
  deal_into_blocks(start);
  for (int step = 0; step < kMostSteps; ++step) {
    const double before = log_likelihood_;
    maximise(team);
    log_likelihood_ = dispatch([&](auto isa) {
      return expect<isa>(components_, step % kStepsBetweenSearches == 0, blocks_, team);
    });
    if (!(std::abs(log_likelihood_ - before) > kLeastGain)) break;
  }
}

// A block's points start in one component, so that few others come to have a share in it.
void Mixture::deal_into_blocks(const Partition& start) {
  std::vector<std::vector<Index>> members(start.size);
  for (Index s = 0; s < sample_->size(); ++s) members[start.label[s]].push_back(s);
  blocks_.coordinates.resize((sample_->size() / kBlock + start.size) * d_);
  Membership whole;
  whole.share.fill(1);
  whole.far.fill(double(d_));
  for (whole.component = 0; whole.component < start.size; ++whole.component) {
    const std::span<const Index> own = members[whole.component];
    for (std::size_t first = 0; first < own.size(); first += kBlock) {
      gather(sample_->at(0), d_, own.subspan(first), &blocks_.coordinates[blocks_.size() * d_]);
      Lanes& weights = blocks_.weights.emplace_back();
      for (std::size_t lane = 0, i = first; lane < kBlock; ++lane, ++i) {
        point_in_lane_.push_back(i < own.size() ? own[i] : kNoIndex);
        weights[lane] = i < own.size() ? sample_->shares[own[i]] : 0;
      }
      blocks_.memberships.push_back(whole);
      blocks_.starts.push_back(blocks_.size());
    }
  }
}

// One pass suffices, as offsets from the former means are small.
void Mixture::maximise(Team& team) {
  Buffer<Moments> moments(size());
  dispatch([&](auto isa) {
    sum_moments<isa>(components_, blocks_, moments.data(), covariances_.data(), team);
  });
  for (std::size_t c = 0; c < size(); ++c) {
    weights_[c] = moments[c].weight + 1e-300;
    for (std::size_t p = 0; p < d_; ++p) {
      const double shift = moments[c].shift[p] / (moments[c].pull + 1e-300);
      components_.means[c * d_ + p] += shift;
      double* row = &covariances_[(c * d_ + p) * d_];
      for (std::size_t q = 0; q <= p; ++q) row[q] -= shift * moments[c].shift[q];
    }
  }
  update_shapes();
}

// Turns the sums of squares into covariances, and factorises those.
void Mixture::update_shapes() {
  const std::size_t d = d_, area = d * d;
  // Each component borrows a few rows' worth of the pooled covariance, and so cannot collapse.
  std::vector<double> pooled(area);
  for (std::size_t c = 0; c < size(); ++c) {
    for (std::size_t i = 0; i < area; ++i) pooled[i] += covariances_[c * area + i];
  }
  const double borrowed = double(d) / sample_->rows;
  for (std::size_t c = 0; c < size(); ++c) {
    double *covariance = &covariances_[c * area], *whitener = &components_.whiteners[c * area];
    for (std::size_t i = 0; i < area; ++i) {
      covariance[i] = (covariance[i] + borrowed * pooled[i]) / (weights_[c] + borrowed);
    }
    for (std::size_t p = 0; p < d; ++p) {
      covariance[p * d + p] += 1e-3 * covariance[p * d + p] + sample_->columns[p].least_variance;
    }
    std::copy_n(covariance, area, whitener);
    components_.log_factors[c] = std::log(weights_[c]) - factorise(whitener, d) -
                                 double(d) / 2 * std::log(2 * std::numbers::pi);
    invert_triangle(whitener, d);
  }
}

std::vector<double> Mixture::log_joints(Index component, const double* table,
                                        std::span<const Index> chosen) const {
  std::vector<double> found(chosen.size() + kBlock);
  Lanes block[kMostColumns];
  for (std::size_t first = 0; first < chosen.size(); first += kBlock) {
    gather(table, d_, chosen.subspan(first), block);
    std::ranges::copy(
        dispatch([&](auto isa) { return log_joint<isa>(components_, component, block); }),
        &found[first]);
  }
  found.resize(chosen.size());
  return found;
}

double Mixture::entropy() const {
  double sum = 0;
  for_each_share([&](Index s, Index, double share, double) {
    sum -= sample_->shares[s] * share * std::log(share);
  });
  return sum;
}

double Mixture::tail_weight() const {
  std::vector<double> mass(size(), 1e-300), second(size()), fourth(size());
  for_each_share([&](Index s, Index c, double share, double far) {
    const double weight = share * sample_->shares[s];
    mass[c] += weight;
    second[c] += weight * far;
    fourth[c] += weight * far * far;
  });
  double sum = 0;
  for (std::size_t c = 0; c < size(); ++c) {
    const double gaussian_fourth = second[c] * (second[c] / mass[c]) * (1 + 2 / double(d_));
    sum += mass[c] * (fourth[c] < gaussian_fourth ? fourth[c] / gaussian_fourth : 1);
  }
  return sum;
}

double Mixture::blurring_gain(std::span<const double> variances) const {
  double gain = 0;
  for (std::size_t c = 0; c < size(); ++c) {
    std::vector<double> sharp(d_ * d_);
    std::copy_n(&covariances_[c * d_ * d_], d_ * d_, sharp.data());
    std::vector<double> blurred = sharp;
    for (std::size_t p = 0; p < d_; ++p) {
      blurred[p * d_ + p] += variances[c] / std::pow(sample_->columns[p].deviation, 2);
    }
    gain += weights_[c] * (factorise(blurred.data(), d_) - factorise(sharp.data(), d_));
  }
  return gain;
}

}  // namespace spanwood::contact
