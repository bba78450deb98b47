#include "spanwood/acmst.hpp"

#include <pybind11/stl.h>

#include "binding.hpp"

namespace spanwood::bindings {
namespace {

// The fields of spanwood.cluster.acmst._distinct.DistinctRows, after the first.
py::tuple to_tuple(PointDensities&& found) {
  auto& [points, densities] = found;
  return py::make_tuple(to_array(std::move(points.point_of_row)),
                        to_array(std::move(points.first_row)), points.exponent,
                        to_array(std::move(densities.radius)),
                        to_array(std::move(densities.log_density)));
}

py::object common_grid(const Array<double>& table, const Context& context) {
  const MatrixView<double> rows = as_matrix(table);
  const auto step = compute(context, [&](Team& team) { return find_common_grid(rows, team); });
  if (!step) return py::none();
  return py::make_tuple(step->length, step->tolerance);
}

py::tuple densities(const Array<double>& table, std::size_t m, const Context& context) {
  const MatrixView<double> rows = as_matrix(table);
  return to_tuple(compute(context, [&](Team& team) { return point_densities(rows, m, team); }));
}

py::tuple acmst(const Array<double>& table, std::size_t m, const Context& context) {
  const MatrixView<double> rows = as_matrix(table);
  AcmstFit fit = compute(context, [&](Team& team) { return fit_acmst(rows, m, team); });
  return py::make_tuple(to_tuple(std::move(fit)), to_python(std::move(fit.tree)),
                        to_array(std::move(fit.history.merges)),
                        to_array(std::move(fit.history.edges)));
}

py::array contact_degrees(const Array<double>& table, const Array<Index>& class_of_row,
                          std::size_t classes, std::size_t m, const Context& context) {
  const MatrixView<double> rows = as_matrix(table);
  const std::span<const Index> labels = as_span(class_of_row);
  Buffer<double> matrix = compute(
      context, [&](Team& team) { return log_contact_degrees(rows, labels, classes, m, team); });
  return to_array(std::move(matrix), {classes, classes});
}

AcmstClassifier prepare(const Array<double>& points, const Array<double>& log_density,
                        const Array<Index>& rows, const Array<Index>& labels, std::size_t clusters,
                        std::size_t neighbors, double scale, const Context& context) {
  const auto copy = [](auto values) { return std::vector(values.begin(), values.end()); };
  const MatrixView<double> table = as_matrix(points);
  AcmstModel model{copy(as_span(log_density)),
                   copy(as_span(rows)),
                   copy(as_span(labels)),
                   clusters,
                   neighbors,
                   scale};
  return compute(context, [&](Team& team) {
    return AcmstClassifier(distinct_points(table, team), std::move(model), team);
  });
}

py::array predict(const AcmstClassifier& classifier, const Array<double>& table,
                  std::optional<double> least, const Context& context) {
  const MatrixView<double> rows = as_matrix(table);
  return to_array(
      compute(context, [&](Team& team) { return classifier.predict(rows, least, team); }));
}

py::array shares(const AcmstClassifier& classifier, const Array<double>& table,
                 const Context& context) {
  const MatrixView<double> rows = as_matrix(table);
  return to_array(compute(context, [&](Team& team) { return classifier.shares(rows, team); }),
                  {rows.rows, classifier.clusters()});
}

const Topic topic([](py::module_& module) {
  PYBIND11_NUMPY_DTYPE(AcmstMerge, first, second, first_rows, second_rows, pairs,
                       log_contact_degree, log_similarity, log_edge_density);
  PYBIND11_NUMPY_DTYPE(AcmstEdge, u, v, born, died);
  module.def("common_grid", &common_grid);
  module.def("densities", &densities);
  module.def("acmst", &acmst);
  py::class_<AcmstClassifier>(module, "AcmstClassifier")
      .def(py::init(&prepare))
      .def("predict", &predict)
      .def("shares", &shares);
  module.def("log_contact_degrees", &contact_degrees);
});

}  // namespace
}  // namespace spanwood::bindings
