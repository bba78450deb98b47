#pragma once

#include "spanwood/contact_cut.hpp"

namespace spanwood::contact {

// The points' places in the columns that vary, in the unit of their distances.
class Coordinates {
 public:
  // `spacing` is that of each point.
  Coordinates(const ContactInput& input, std::span<const double> spacing);

  std::size_t dimensions() const { return columns_.size(); }
  // The chosen points, one after another.
  std::vector<double> of(std::span<const Index> points) const;
  // The step to which each column was rounded, or 0.
  const std::vector<double>& steps() const { return steps_; }
  // The diagonal of the cell that rounding leaves a point in.
  double cell_diagonal() const { return cell_diagonal_; }
  double distance(Index a, Index b) const;
  // Whether one step of rounding in one column makes up most of the distance between two points.
  bool is_rounding_step(Index a, Index b) const;

 private:
  double at(Index point, std::size_t column) const {
    // In two steps, since 2^-exponent may itself be out of range.
    return table_.row(first_row_[point])[column] * first_factor_ * second_factor_;
  }

  MatrixView<double> table_;
  std::span<const Index> first_row_;
  double first_factor_, second_factor_;
  std::vector<std::size_t> columns_;
  std::vector<double> steps_;
  double cell_diagonal_ = 0;
};

}  // namespace spanwood::contact
