#include "spanwood/acmst.hpp"

#include <pybind11/stl.h>

#include "binding.hpp"
#include "spanwood/lattice.hpp"
#include "spanwood/skeleton.hpp"

namespace spanwood::bindings {
namespace {

// What all of ACMST starts from.
struct Sample {
  DistinctPoints points;
  Skeleton skeleton;
  Densities densities;

  Sample(MatrixView<double> table, std::size_t m, Team& team)
      : points(distinct_points(table, team)),
        skeleton(build_skeleton(points, neighbors_for_density(points, m), team)),
        densities(point_densities(points, skeleton.neighbors, m, team)) {}

  py::tuple to_python() && {
    return py::make_tuple(to_array(std::move(points.point_of_row)),
                          to_array(std::move(points.first_row)), points.exponent,
                          to_array(std::move(densities.radius)),
                          to_array(std::move(densities.log_density)));
  }
};

py::tuple layout(const Array<double>& table, const Context& context) {
  const MatrixView<double> rows = as_matrix(table);
  Layout found = compute(context, [&](Team& team) { return find_layout(rows, team); });
  const py::array columns = to_array(std::move(found.columns));
  if (!found.lattice) return py::make_tuple(columns, py::none(), 1.0, 0.0);
  return py::make_tuple(columns, to_array(std::move(found.origin)), found.lattice->step,
                        found.lattice->tolerance);
}

py::tuple densities(const Array<double>& table, std::size_t m, const Context& context) {
  const MatrixView<double> rows = as_matrix(table);
  return compute(context, [&](Team& team) { return Sample(rows, m, team); }).to_python();
}

py::tuple acmst(const Array<double>& table, std::size_t m, const Context& context) {
  const MatrixView<double> rows = as_matrix(table);
  auto [sample, tree, history] = compute(context, [&](Team& team) {
    Sample s(rows, m, team);
    Tree tree = tree_of_rows(s.skeleton.edges, s.points, s.points.exponent, team);
    AcmstHistory history = acmst_history(s.points, s.skeleton.neighbors, s.densities, team);
    return std::tuple(std::move(s), std::move(tree), std::move(history));
  });
  return py::make_tuple(std::move(sample).to_python(), to_python(std::move(tree)),
                        to_array(std::move(history.merges)), to_array(std::move(history.edges)));
}

py::array contact_degrees(const Array<double>& table, const Array<Index>& class_of_row,
                          std::size_t classes, std::size_t m, const Context& context) {
  const MatrixView<double> rows = as_matrix(table);
  const std::span<const Index> labels = as_span(class_of_row);
  Buffer<double> matrix = compute(context, [&](Team& team) {
    const Sample sample(rows, m, team);
    return log_contact_degrees(sample.points, sample.densities, labels, classes, team);
  });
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
  module.def("layout", &layout);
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
