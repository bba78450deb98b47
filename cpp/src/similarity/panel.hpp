#pragma once

#include "runtime/dispatch.hpp"
#include "spanwood/relation.hpp"

namespace spanwood::similarity {

inline constexpr std::size_t kGroup = 16;

// Writes the values of each query with `count` groups of rows, at out + query * stride.
using Kernel = void (*)(const Relation& relation, Rows queries, const double* groups,
                        std::size_t count, double* out, std::size_t stride);
template <Isa>
Kernel kernel_for(Form form);
Kernel kernel_of(const Relation& relation);

// Rows in groups of kGroup, each stored coordinate by coordinate, so that a lane holds a row.
class Panel {
 public:
  Panel(const Relation& relation, Rows rows, Team& team);

  // Writes the values of each query with the rows [first, last), at out + query * stride.
  void relate(Rows queries, std::size_t first, std::size_t last, double* out,
              std::size_t stride) const;

 private:
  const Relation& relation_;
  Kernel kernel_;
  Team& team_;
  Buffer<double> groups_;
};

inline Rows slice(Rows rows, std::size_t first, std::size_t last) {
  return {rows.row(first), last - first, rows.cols};
}

// Calls body(begin, end) on runs of [0, count), in parallel if the job's size, as rows times
// others times columns, repays starting threads.
template <class Body>
void for_each_run(std::size_t count, std::size_t grain, Rows rows, Rows others, Team& team,
                  Body body) {
  const bool is_small = double(rows.rows) * double(others.rows) * double(rows.cols + 4) < 1e6;
  team.parallel_for(count, is_small ? count + 1 : grain,
                    [&](std::size_t first, std::size_t last, std::size_t) {
                      for (; first < last; first += grain)
                        body(first, std::min(first + grain, last));
                    });
}

// Throws unless the relation can compare these two tables.
void require_comparable(const Relation& relation, Rows rows, Rows others);

}  // namespace spanwood::similarity
