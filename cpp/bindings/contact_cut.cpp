#include "spanwood/contact_cut.hpp"

#include <pybind11/stl.h>

#include "binding.hpp"

namespace spanwood::bindings {
namespace {

py::tuple cut(const Array<Index>& point_of_row, const Array<Index>& first_row,
              const Array<Index>& neighbors, const Array<double>& distances,
              const Array<Index>& edges, const Array<double>& lengths, int exponent,
              const Array<double>& table, std::size_t clusters, std::size_t min_cluster_size,
              const Context& context) {
  require(std::abs(std::int64_t{exponent}) < 4096, "the exponent is out of range");
  const ContactInput input{
      as_matrix(neighbors),  as_matrix(distances), as_matrix(edges),   as_span(lengths),
      as_span(point_of_row), as_matrix(table),     as_span(first_row), exponent};
  ContactClusters found = compute(
      context, [&](Team& team) { return contact_cut(input, {clusters, min_cluster_size}, team); });
  std::vector<double> cuts, levels;
  for (const auto& [first, second, e] : found.cuts) {
    cuts.insert(cuts.end(),
                {double(first), double(second), e.contact, e.gap, e.valley, e.step, e.strength});
  }
  for (const Level& level : found.levels) {
    levels.insert(levels.end(), {level.weakest.strength, level.jump, level.evidence});
  }
  return py::make_tuple(to_array(std::move(found.labels)), found.gaussian,
                        to_array(std::move(cuts), {found.cuts.size(), 7}),
                        to_array(std::move(levels), {found.levels.size(), 3}));
}

const Topic topic([](py::module_& module) {
  module.attr("CONTACT_NEIGHBORS") = kContactNeighbors;
  module.def("contact_cut", &cut);
  module.def("spacing_rank", &spacing_rank);
  module.def("pair_contact", py::vectorize(&pair_contact));
});

}  // namespace
}  // namespace spanwood::bindings
