#include "cluster/contact/mixture.hpp"

#include <numbers>

namespace spanwood::contact {
namespace {

constexpr int kMostSteps = 25;
constexpr double kLeastGain = 1e-3;       // of a step, in nats per row
constexpr int kStepsBetweenSearches = 5;  // in between, a point keeps to the components it has
constexpr double kNegligible = -10;       // log of a share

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

void invert_triangle(double* lower, std::size_t d) {
  for (std::size_t p = 0; p < d; ++p) {
    for (std::size_t q = 0; q < p; ++q) {
      double sum = 0;
      for (std::size_t r = q; r < p; ++r) sum += lower[p * d + r] * lower[r * d + q];
      lower[p * d + q] = -sum / lower[p * d + p];
    }
    lower[p * d + p] = 1 / lower[p * d + p];
  }
}

}  // namespace

Mixture::Mixture(const Sample& sample, const Partition& start, Team& team)
    : sample_(&sample),
      d_(sample.dimensions()),
      log_factors_(start.size),
      means_(start.size * d_),
      starts_{0} {
  for (const Index label : start.label) {
    memberships_.push_back({label, 1});
    starts_.push_back(memberships_.size());
  }
  for (int step = 0; step < kMostSteps; ++step) {
    const double before = log_likelihood_;
    maximise(team);
    expect(step % kStepsBetweenSearches == 0, team);
    if (!(std::abs(log_likelihood_ - before) > kLeastGain)) break;
  }
}

void Mixture::maximise(Team& team) {
  const std::size_t d = d_, area = d * d;
  // One pass suffices, as offsets from the former means are small.
  std::vector<double> pulls(size(), 1e-300), shifts(size() * d), offset(d);
  weights_.assign(size(), 1e-300);
  covariances_.assign(size() * area, 0);
  const bool robust = sample_->wide() && !whiteners_.empty();
  for (std::size_t s = 0; s < sample_->size(); ++s) {
    if (s % 256 == 0) team.checkpoint();
    const double* x = sample_->at(s);
    for (const auto [c, share] : memberships(s)) {
      double pull = share * sample_->shares[s];
      weights_[c] += pull;
      if (robust) pull *= (kFreedom + double(d)) / (kFreedom + squared_distance(c, x));
      pulls[c] += pull;
      for (std::size_t p = 0; p < d; ++p) {
        offset[p] = x[p] - means_[c * d + p];
        shifts[c * d + p] += pull * offset[p];
        double* row = &covariances_[c * area + p * d];
        for (std::size_t q = 0; q <= p; ++q) row[q] += pull * offset[p] * offset[q];
      }
    }
  }
  for (std::size_t c = 0; c < size(); ++c) {
    for (std::size_t p = 0; p < d; ++p) {
      const double shift = shifts[c * d + p] / pulls[c];
      means_[c * d + p] += shift;
      for (std::size_t q = 0; q <= p; ++q)
        covariances_[c * area + p * d + q] -= shift * shifts[c * d + q];
    }
  }

  // Each component borrows a few rows' worth of the pooled covariance, and so cannot collapse.
  std::vector<double> pooled(area);
  for (std::size_t c = 0; c < size(); ++c) {
    for (std::size_t i = 0; i < area; ++i) pooled[i] += covariances_[c * area + i];
  }
  const double borrowed = double(d) / sample_->rows;
  whiteners_.resize(size() * area);
  for (std::size_t c = 0; c < size(); ++c) {
    double *covariance = &covariances_[c * area], *whitener = &whiteners_[c * area];
    for (std::size_t i = 0; i < area; ++i) {
      covariance[i] = (covariance[i] + borrowed * pooled[i]) / (weights_[c] + borrowed);
    }
    for (std::size_t p = 0; p < d; ++p) {
      covariance[p * d + p] += 1e-3 * covariance[p * d + p] + sample_->columns[p].least_variance;
    }
    std::copy_n(covariance, area, whitener);
    log_factors_[c] = std::log(weights_[c]) - factorise(whitener, d) -
                      double(d) / 2 * std::log(2 * std::numbers::pi);
    invert_triangle(whitener, d);
  }
}

void Mixture::expect(bool try_all, Team& team) {
  std::vector<Membership> found, tried(size());
  found.reserve(memberships_.size());
  std::vector<std::size_t> starts(starts_.size());
  log_likelihood_ = 0;
  for (std::size_t s = 0; s < sample_->size(); ++s) {
    if (s % 256 == 0) team.checkpoint();
    const std::size_t count = try_all ? size() : memberships(s).size();
    double best = -kInfinity, sum = 0;
    for (Index i = 0; i < count; ++i) {
      const Index c = try_all ? i : memberships(s)[i].component;
      tried[i] = {c, log_joint(c, sample_->at(s))};
      best = std::max(best, tried[i].share);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const double behind = tried[i].share - best;
      if (behind < kNegligible) continue;
      found.push_back({tried[i].component, behind == 0 ? 1 : std::exp(behind)});
      sum += found.back().share;
    }
    starts[s + 1] = found.size();
    for (std::size_t i = starts[s]; i < found.size(); ++i) found[i].share /= sum;
    log_likelihood_ += sample_->shares[s] * (sum == 1 ? best : best + std::log(sum));
  }
  memberships_.swap(found);
  starts_.swap(starts);
}

double Mixture::entropy() const {
  double sum = 0;
  for (std::size_t s = 0; s < sample_->size(); ++s) {
    for (const auto [c, share] : memberships(s))
      sum -= sample_->shares[s] * share * std::log(share);
  }
  return sum;
}

double Mixture::tail_weight() const {
  std::vector<double> mass(size(), 1e-300), second(size()), fourth(size());
  for (std::size_t s = 0; s < sample_->size(); ++s) {
    for (const auto [c, share] : memberships(s)) {
      const double weight = share * sample_->shares[s], far = squared_distance(c, sample_->at(s));
      mass[c] += weight;
      second[c] += weight * far;
      fourth[c] += weight * far * far;
    }
  }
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
