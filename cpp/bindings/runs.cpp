#include "spanwood/runs.hpp"

#include "binding.hpp"

namespace spanwood::bindings {
namespace {

auto runs(const Array<double>& values, std::size_t most, const Context& context) {
  const MatrixView<double> rows = as_matrix(values);
  auto borders = compute(context, [&](Team& team) { return least_squares_runs(rows, most, team); });
  return to_array(std::move(borders), {rows.rows, most, most + 1});
}

const Topic topic([](py::module_& module) { module.def("least_squares_runs", &runs); });

}  // namespace
}  // namespace spanwood::bindings
