#include "spanwood/levels.hpp"

#include "binding.hpp"

namespace spanwood::bindings {
namespace {

auto silhouettes(const Array<double>& distances, const Array<Index>& queries,
                 const Array<double>& shares, const Array<double>& weights,
                 const Array<Index>& ends, const Context& context) {
  return to_array(compute(context, [&](Team& team) {
    return silhouette_sums(as_matrix(distances), as_span(queries), as_span(shares),
                           as_span(weights), as_span(ends), team);
  }));
}

auto scatter(const Array<double>& rows, const Array<Index>& ends, const Context& context) {
  return to_array(compute(
      context, [&](Team& team) { return merge_scatter(as_matrix(rows), as_span(ends), team); }));
}

const Topic topic([](py::module_& module) {
  module.def("silhouette_sums", &silhouettes);
  module.def("merge_scatter", &scatter);
});

}  // namespace
}  // namespace spanwood::bindings
