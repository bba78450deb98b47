#include "spanwood/hierarchy.hpp"

#include "binding.hpp"

namespace spanwood::bindings {
namespace {

const Topic topic([](py::module_& module) {
  module.def("component_labels", [](std::size_t n, const Array<Index>& ends,
                                    const Context& context) {
    const ForestView forest(n, as_span(ends));
    return to_array(compute(context, [&](Team& team) { return component_labels(forest, team); }));
  });
  module.def("linkage_matrix", [](std::size_t n, const Array<Index>& ends,
                                  const Array<double>& heights, const Context& context) {
    const ForestView forest(n, as_span(ends));
    const auto link = [&](Team& team) { return linkage_matrix(forest, as_span(heights), team); };
    return to_array(compute(context, link), {n - 1, 4});
  });
  module.def("tree_path", [](std::size_t n, const Array<Index>& ends, std::size_t u, std::size_t v,
                             const Context& context) {
    const ForestView forest(n, as_span(ends));
    return to_array(compute(context, [&](Team& team) { return tree_path(forest, u, v, team); }));
  });

  py::class_<MergeIndex>(module, "MergeIndex")
      .def(py::init([](std::size_t n, const Array<Index>& ends, const Context& context) {
        const ForestView forest(n, as_span(ends));
        return compute(context, [&](Team& team) { return MergeIndex(forest, team); });
      }))
      .def("bottlenecks",
           [](const MergeIndex& index, const Array<std::int64_t>& u, const Array<std::int64_t>& v,
              const Array<double>& values, const Context& context) {
             return to_array(compute(context, [&](Team& team) {
               return index.bottlenecks(as_span(u), as_span(v), as_span(values), team);
             }));
           })
      .def("matrix",
           [](const MergeIndex& index, const Array<double>& values, const Context& context) {
             py::array_t<double> matrix({index.vertices(), index.vertices()});
             double* cells = matrix.mutable_data();
             compute(context, [&](Team& team) { index.fill_matrix(as_span(values), cells, team); });
             return matrix;
           });
});

}  // namespace
}  // namespace spanwood::bindings
