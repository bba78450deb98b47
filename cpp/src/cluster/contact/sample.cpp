#include "cluster/contact/sample.hpp"

namespace spanwood::contact {
namespace {

// Divides by 2^exponent, in two steps since that power may itself be out of range.
struct Unit {
  explicit Unit(int exponent)
      : first(std::ldexp(1.0, -(exponent / 2))), second(std::ldexp(1.0, exponent / 2 - exponent)) {}
  double operator()(double value) const { return value * first * second; }
  double first, second;
};

// A column that moves in steps is known only to within a step, so no spread is finer than that.
double rounding_variance(std::vector<double> values) {
  std::ranges::sort(values);
  double step = kInfinity;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] > values[i - 1]) step = std::min(step, values[i] - values[i - 1]);
  }
  return step * step / 12;
}

}  // namespace

std::vector<std::size_t> varying_columns(const Contacts& contacts) {
  const MatrixView<double> table = contacts.table;
  std::vector<std::size_t> columns;
  for (std::size_t c = 0; c < table.cols; ++c) {
    std::size_t row = 1;
    while (row < table.rows && table.row(row)[c] == table.row(0)[c]) ++row;
    if (row < table.rows) columns.push_back(c);
  }
  return columns;
}

Sample::Sample(const Contacts& contacts, const Partition& grains, std::size_t wanted) {
  const Index stride = Index((contacts.size() + wanted - 1) / wanted);
  std::vector<Index> wait(grains.size);
  std::vector<double> grain_rows(grains.size), taken_rows(grains.size);
  for (Index i = 0; i < contacts.size(); ++i) {
    const Index grain = grains.label[i];
    grain_rows[grain] += contacts.count[i];
    if (wait[grain]-- > 0) continue;
    wait[grain] = stride - 1;
    taken_rows[grain] += contacts.count[i];
    points.push_back(i);
  }
  for (const Index i : points) {
    const double scale = grain_rows[grains.label[i]] / taken_rows[grains.label[i]];
    shares.push_back(contacts.count[i] * scale / double(contacts.rows()));
    rows += contacts.count[i];
  }

  const Unit unit(contacts.exponent);
  std::vector<double> column(size());
  for (const std::size_t c : varying_columns(contacts)) {
    for (std::size_t s = 0; s < size(); ++s) {
      column[s] = unit(contacts.table.row(contacts.first_row[points[s]])[c]);
    }
    double offset = 0, variance = 0;
    for (std::size_t s = 0; s < size(); ++s) offset += shares[s] * (column[s] - column[0]);
    for (std::size_t s = 0; s < size(); ++s) {
      variance += shares[s] * std::pow(column[s] - column[0] - offset, 2);
    }
    if (!(variance > 0 && variance < kInfinity)) continue;
    columns.push_back(
        {c, column[0] + offset, std::sqrt(variance), rounding_variance(column) / variance + 1e-12});
  }
  values = place(contacts, points);
}

std::vector<double> Sample::place(const Contacts& contacts, std::span<const Index> chosen) const {
  // The rows lie all over the table, and a loop that does nothing else fetches many at a time.
  std::vector<double> placed(chosen.size() * dimensions());
  double* next = placed.data();
  for (const Index point : chosen) {
    const double* row = contacts.table.row(contacts.first_row[point]);
    for (const Column& column : columns) *next++ = row[column.index];
  }
  const Unit unit(contacts.exponent);
  for (next = placed.data(); next != placed.data() + placed.size();) {
    for (const Column& column : columns) {
      *next = (unit(*next) - column.mean) / column.deviation;
      ++next;
    }
  }
  return placed;
}

}  // namespace spanwood::contact
