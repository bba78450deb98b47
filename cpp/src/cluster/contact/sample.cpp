#include "cluster/contact/sample.hpp"

namespace spanwood::contact {
namespace {

double coordinate(const Contacts& contacts, std::size_t point, std::size_t column) {
  return std::ldexp(contacts.table.row(contacts.first_row[point])[column], -contacts.exponent);
}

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

  std::vector<double> column(size());
  for (const std::size_t c : varying_columns(contacts)) {
    for (std::size_t s = 0; s < size(); ++s) column[s] = coordinate(contacts, points[s], c);
    double offset = 0, variance = 0;
    for (std::size_t s = 0; s < size(); ++s) offset += shares[s] * (column[s] - column[0]);
    for (std::size_t s = 0; s < size(); ++s) {
      variance += shares[s] * std::pow(column[s] - column[0] - offset, 2);
    }
    if (!(variance > 0 && variance < kInfinity)) continue;
    columns.push_back(
        {c, column[0] + offset, std::sqrt(variance), rounding_variance(column) / variance + 1e-12});
  }
  values.resize(size() * dimensions());
  for (std::size_t s = 0; s < size(); ++s)
    place(contacts, points[s], values.data() + s * dimensions());
}

void Sample::place(const Contacts& contacts, std::size_t point, double* coordinates) const {
  for (const Column& column : columns) {
    *coordinates++ = (coordinate(contacts, point, column.index) - column.mean) / column.deviation;
  }
}

}  // namespace spanwood::contact
