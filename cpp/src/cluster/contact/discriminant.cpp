#include "cluster/contact/discriminant.hpp"

#include "cluster/contact/statistics.hpp"
#include "cluster/mixture/cholesky.hpp"

namespace spanwood::contact {
namespace {

using Vector = std::vector<double>;

double dot(const double* a, const double* b, std::size_t d) {
  return sum_of(d, [&](std::size_t p) { return a[p] * b[p]; });
}

// A side's points as offsets from their mean. An outlier has little weight in the mean and in the
// covariance, or one wild cell would turn the line.
struct Cloud {
  Cloud(const Contacts& contacts, const Side& side)
      : d(contacts.coordinates.dimensions()),
        offsets(contacts.coordinates.of(side.points)),
        mean(d) {
    for (const Index i : side.points) weights.push_back(contacts.spacing[i]);
    const double outlying = contacts.constants.isolation * median(weights);
    for (std::size_t s = 0; s < size(); ++s) {
      const double share = std::min(1.0, outlying / weights[s]);
      total += weights[s] = side.stride * contacts.mass[side.points[s]] * share * share;
      for (std::size_t p = 0; p < d; ++p) mean[p] += weights[s] / total * (at(s)[p] - mean[p]);
    }
    for (std::size_t s = 0; s < size(); ++s) {
      for (std::size_t p = 0; p < d; ++p) offsets[s * d + p] -= mean[p];
    }
  }
  std::size_t size() const { return weights.size(); }
  const double* at(std::size_t s) const { return offsets.data() + s * d; }

  std::size_t d;
  Vector offsets, mean, weights;
  double total = 0;
};

// Fisher's discriminant of two clouds, on which their means are one apart.
class Discriminant {
 public:
  Discriminant(const Cloud& a, const Cloud& b, const Vector& steps)
      : d_(a.d), whitener_(d_ * d_), line_(d_) {
    // Few points cannot tell a covariance, so it is drawn towards a round one.
    const double shrinkage =
        std::min(1.0, kShrinkage * double(d_) / double(d_ + a.size() + b.size()));
    Vector apart(d_);
    for (std::size_t p = 0; p < d_; ++p) apart[p] = b.mean[p] - a.mean[p];
    for (const Cloud* cloud : {&a, &b}) add_squares(*cloud);
    double variance = 0;
    for (std::size_t p = 0; p < d_; ++p)
      variance += whitener_[p * d_ + p] / (a.total + b.total) / double(d_);
    share_ = (1 - shrinkage) / (a.total + b.total);
    const double least = 1e-12 * (dot(apart.data(), apart.data(), d_) + variance);
    for (std::size_t p = 0; p < d_; ++p) {
      for (std::size_t q = 0; q <= p; ++q) whitener_[p * d_ + q] *= share_;
      whitener_[p * d_ + p] += shrinkage * variance + steps[p] * steps[p] / 12 + least;
    }
    mixture::make_whitener(whitener_.data(), d_);
    for (std::size_t p = 0; p < d_; ++p) line_[p] = dot(&whitener_[p * d_], apart.data(), p + 1);
    squared_length_ = dot(line_.data(), line_.data(), d_);
    for (std::size_t q = 0; q < d_; ++q) {
      double slope = 0;
      for (std::size_t p = q; p < d_; ++p) slope += line_[p] * whitener_[p * d_ + q];
      rounding = std::hypot(rounding, slope * steps[q] / squared_length_);
    }
  }

  // Places each point on the line that would be found without it; else many columns fake a dip.
  // `end` is -1/2 for the first cloud and 1/2 for the second.
  Vector project(const Cloud& cloud, double end) const {
    Vector places(cloud.size()), columns(d_ * d_), white(d_);
    for (std::size_t p = 0; p < d_; ++p) {
      for (std::size_t q = 0; q <= p; ++q) columns[q * d_ + p] = whitener_[p * d_ + q];
    }
    for (std::size_t s = 0; s < cloud.size(); ++s) {
      std::ranges::fill(white, 0);
      for (std::size_t q = 0; q < d_; ++q) {
        const double offset = cloud.at(s)[q];
        for (std::size_t p = q; p < d_; ++p) white[p] += offset * columns[q * d_ + p];
      }
      const double along = dot(white.data(), line_.data(), d_);
      const double square = dot(white.data(), white.data(), d_);
      // Sherman and Morrison's formula takes the point out of the mean and the covariance.
      const double weight = cloud.weights[s], rest = cloud.total - weight;
      const double shift = cloud.size() > 1 && rest > 0 ? weight / rest : 0;
      const double leverage = share_ * weight * (1 + shift);
      const double gain = 1 / std::max(1 - leverage * square, 1e-3);
      const double moved = along - 2 * end * shift * square;
      const double length = squared_length_ - 4 * end * shift * along + shift * shift * square +
                            leverage * gain * moved * moved;
      places[s] = length > 0 ? end + (1 + shift) * gain * moved / length : 0;
    }
    return places;
  }

  bool exists() const { return squared_length_ > 0 && squared_length_ < kInfinity; }
  double rounding = 0;  // the length of a step of rounding along the line

 private:
  void add_squares(const Cloud& cloud) {
    for (std::size_t s = 0; s < cloud.size(); ++s) {
      for (std::size_t p = 0; p < d_; ++p) {
        const double pulled = cloud.weights[s] * cloud.at(s)[p];
        for (std::size_t q = 0; q <= p; ++q) whitener_[p * d_ + q] += pulled * cloud.at(s)[q];
      }
    }
  }

  std::size_t d_;
  Vector whitener_, line_;
  double share_ = 0;  // of a unit of weight in the covariance
  double squared_length_ = 0;
};

}  // namespace

Places places_on_discriminant(const Contacts& contacts, const std::array<Side, 2>& sides) {
  const Cloud a(contacts, sides[0]), b(contacts, sides[1]);
  const Discriminant line(a, b, contacts.coordinates.steps());
  if (!line.exists()) return {{Vector(a.size()), Vector(b.size())}};
  return {{line.project(a, -0.5), line.project(b, 0.5)}, line.rounding};
}

}  // namespace spanwood::contact
