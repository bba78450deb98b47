#include "cluster/contact/mixture.hpp"

#include <array>
#include <numbers>

#include "neighbors/dimensions.hpp"

namespace spanwood::contact {
namespace {

constexpr int kMostSteps = 25;
constexpr double kLeastGain = 1e-3;       // of a step, in nats per row
constexpr int kStepsBetweenSearches = 5;  // in between, a point keeps to the components it has
constexpr double kNegligible = -8;        // log of a share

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

// Writes the inverse of a lower triangle, transposed, into the upper one.
void invert_triangle(double* matrix, std::size_t d) {
  for (std::size_t p = 0; p < d; ++p) {
    for (std::size_t q = 0; q < p; ++q) {
      double sum = 0;
      for (std::size_t r = q; r < p; ++r) sum += matrix[p * d + r] * matrix[q * d + r];
      matrix[q * d + p] = -sum / matrix[p * d + p];
    }
    matrix[p * d + p] = 1 / matrix[p * d + p];
  }
}

}  // namespace

inline Mixture::Membership Mixture::measure(auto d, Index component, const double* x) const {
  const double* mean = &means_[component * d];
  const double* row = &whiteners_[component * d * d];
  std::array<double, kMostColumns> white;
  std::fill_n(white.begin(), std::size_t(d), 0.0);
  double far = 0;
  for (std::size_t q = 0; q < d; ++q, row += d) {
    const double offset = x[q] - mean[q];
    for (std::size_t p = q; p < d; ++p) white[p] += row[p] * offset;
    far += white[q] * white[q];
  }
  const double fall = is_wide(d) ? (kFreedom + double(d)) * std::log(1 + far / kFreedom) : far;
  return {component, log_factors_[component] - fall / 2, far};
}

void Mixture::maximise(auto d, Team& team) {
  const std::size_t area = d * d;
  // One pass suffices, as offsets from the former means are small.
  std::vector<double> pulls(size(), 1e-300), shifts(size() * d);
  weights_.assign(size(), 1e-300);
  covariances_.assign(size() * area, 0);
  for (std::size_t s = 0; s < sample_->size(); ++s) {
    if (s % 256 == 0) team.checkpoint();
    for (const auto [c, share, far] : memberships(s)) {
      double pull = share * sample_->shares[s];
      weights_[c] += pull;
      if (is_wide(d)) pull *= (kFreedom + double(d)) / (kFreedom + far);
      pulls[c] += pull;
      std::array<double, kMostColumns> offset;
      for (std::size_t p = 0; p < d; ++p) offset[p] = sample_->at(s)[p] - means_[c * d + p];
      for (std::size_t p = 0; p < d; ++p) {
        const double pulled = pull * offset[p];
        shifts[c * d + p] += pulled;
        double* row = &covariances_[c * area + p * d];
        for (std::size_t q = 0; q <= p; ++q) row[q] += pulled * offset[q];
      }
    }
  }
  for (std::size_t c = 0; c < size(); ++c) {
    for (std::size_t p = 0; p < d; ++p) {
      const double shift = shifts[c * d + p] / pulls[c];
      means_[c * d + p] += shift;
      double* row = &covariances_[c * area + p * d];
      for (std::size_t q = 0; q <= p; ++q) row[q] -= shift * shifts[c * d + q];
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

void Mixture::expect(auto d, bool try_all, Team& team) {
  std::vector<Membership> found, tried(size());
  found.reserve(memberships_.size());
  std::vector<std::size_t> starts(starts_.size());
  log_likelihood_ = 0;
  for (std::size_t s = 0; s < sample_->size(); ++s) {
    if (s % 256 == 0) team.checkpoint();
    const std::size_t count = try_all ? size() : memberships(s).size();
    double best = -kInfinity, sum = 0;
    for (Index i = 0; i < count; ++i) {
      tried[i] = measure(d, try_all ? i : memberships(s)[i].component, sample_->at(s));
      best = std::max(best, tried[i].share);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const double behind = tried[i].share - best;
      if (behind < kNegligible) continue;
      sum += tried[i].share = behind == 0 ? 1 : std::exp(behind);
      found.push_back(tried[i]);
    }
    starts[s + 1] = found.size();
    for (std::size_t i = starts[s]; i < found.size(); ++i) found[i].share /= sum;
    log_likelihood_ += sample_->shares[s] * (sum == 1 ? best : best + std::log(sum));
  }
  memberships_.swap(found);
  starts_.swap(starts);
}

Mixture::Mixture(const Sample& sample, const Partition& start, Team& team)
    : sample_(&sample),
      d_(sample.dimensions()),
      log_factors_(start.size),
      means_(start.size * d_),
      starts_{0} {
  require(d_ <= kMostColumns, "too many columns for a mixture");
  for (const Index label : start.label) {
    memberships_.push_back({label, 1, double(d_)});
    starts_.push_back(memberships_.size());
  }
  with_dimensions(d_, [&](auto d) {
    for (int step = 0; step < kMostSteps; ++step) {
      const double before = log_likelihood_;
      maximise(d, team);
      expect(d, step % kStepsBetweenSearches == 0, team);
      if (!(std::abs(log_likelihood_ - before) > kLeastGain)) break;
    }
  });
}

Index Mixture::likeliest(std::span<const Index> components, const double* x) const {
  return with_dimensions(d_, [&](auto d) {
    Membership best = measure(d, components.front(), x);
    for (const Index component : components.subspan(1)) {
      const Membership other = measure(d, component, x);
      if (other.share > best.share) best = other;
    }
    return best.component;
  });
}

double Mixture::entropy() const {
  double sum = 0;
  for (std::size_t s = 0; s < sample_->size(); ++s) {
    for (const Membership& m : memberships(s))
      sum -= sample_->shares[s] * m.share * std::log(m.share);
  }
  return sum;
}

double Mixture::tail_weight() const {
  std::vector<double> mass(size(), 1e-300), second(size()), fourth(size());
  for (std::size_t s = 0; s < sample_->size(); ++s) {
    for (const auto [c, share, far] : memberships(s)) {
      const double weight = share * sample_->shares[s];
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
