#include "similarity/panel.hpp"

namespace spanwood::similarity {
namespace {

constexpr std::size_t kQueriesAtOnce = 64;
constexpr std::size_t kCellsBetweenCheckpoints = 1 << 14;

}  // namespace

void require_comparable(const Relation& relation, Rows rows, Rows others) {
  require(rows.cols > 0 && rows.cols == others.cols, "the tables must have the same columns");
  require(rows.rows <= kMaxRows && others.rows <= kMaxRows, "too many rows");
  const bool weighted = relation.form == Form::deng || relation.form == Form::absolute;
  require(!weighted || relation.weights.size() == rows.cols, "expected a weight for each column");
}

Kernel kernel_of(const Relation& relation) {
  const Kernel kernel = dispatch([&](auto isa) { return kernel_for<isa>(relation.form); });
  require(kernel != nullptr, "unknown form");
  return kernel;
}

Panel::Panel(const Relation& relation, Rows rows, Team& team)
    : relation_(relation),
      kernel_(kernel_of(relation)),
      team_(team),
      groups_((rows.rows + kGroup - 1) / kGroup * kGroup * rows.cols) {
  double* cell = groups_.data();
  for (std::size_t first = 0; first < rows.rows; first += kGroup) {
    if (first % 1024 == 0) team.checkpoint();
    // Spare lanes repeat the last row.
    for (std::size_t lane = 0; lane < kGroup; ++lane) {
      const double* row = rows.row(std::min(first + lane, rows.rows - 1));
      for (std::size_t k = 0; k < rows.cols; ++k) cell[k * kGroup + lane] = row[k];
    }
    cell += kGroup * rows.cols;
  }
}

void Panel::relate(Rows queries, std::size_t first, std::size_t last, double* out,
                   std::size_t stride) const {
  if (queries.rows > 1) team_.checkpoint();
  std::size_t cells = 0;
  for (std::size_t top = 0; top < queries.rows; top += kQueriesAtOnce) {
    const Rows some = slice(queries, top, std::min(top + kQueriesAtOnce, queries.rows));
    for (std::size_t start = first / kGroup * kGroup; start < last; start += kGroup) {
      const double* group = groups_.data() + start * queries.cols;
      const std::size_t from = std::max(start, first), to = std::min(start + kGroup, last);
      double* target = out + top * stride + (from - first);
      if (to - from == kGroup) {
        kernel_(relation_, some, group, target, stride);
      } else {
        double whole[kQueriesAtOnce * kGroup];
        kernel_(relation_, some, group, whole, kGroup);
        for (std::size_t i = 0; i < some.rows; ++i) {
          std::copy_n(whole + i * kGroup + (from - start), to - from, target + i * stride);
        }
      }
      if ((cells += some.rows * some.cols) >= kCellsBetweenCheckpoints) {
        cells = 0;
        team_.checkpoint();
      }
    }
  }
}

}  // namespace spanwood::similarity
