#include "spanwood/contact_cut.hpp"

#include <pybind11/stl.h>

#include "binding.hpp"

namespace spanwood::bindings {
namespace {

// The fields of spanwood.cluster.contact._points.Points.
using Input = std::tuple<Array<Index>, Array<double>, Array<Index>, Array<double>, Array<double>,
                         Array<double>, Array<Index>, int, bool, std::vector<double>>;

#define SPANWOOD_CONSTANT(name) \
  std::pair { #name, &ContactConstants::name }
constexpr std::array kConstants{
    SPANWOOD_CONSTANT(grain_size),         SPANWOOD_CONSTANT(grain_growth),
    SPANWOOD_CONSTANT(isolation),          SPANWOOD_CONSTANT(even_steps),
    SPANWOOD_CONSTANT(smaller_weight),     SPANWOOD_CONSTANT(larger_weight),
    SPANWOOD_CONSTANT(gap_weight),         SPANWOOD_CONSTANT(valley_weight),
    SPANWOOD_CONSTANT(least_contact),      SPANWOOD_CONSTANT(deepest_valley),
    SPANWOOD_CONSTANT(settling_rounds),    SPANWOOD_CONSTANT(degrees_of_freedom),
    SPANWOOD_CONSTANT(pooled_rows),        SPANWOOD_CONSTANT(stray_spacing),
    SPANWOOD_CONSTANT(information_weight), SPANWOOD_CONSTANT(crossing_weight),
    SPANWOOD_CONSTANT(misfit_allowance),   SPANWOOD_CONSTANT(leak_penalty),
    SPANWOOD_CONSTANT(dip_floor),          SPANWOOD_CONSTANT(compact_floor),
    SPANWOOD_CONSTANT(chance_dip),         SPANWOOD_CONSTANT(chance_jump),
    SPANWOOD_CONSTANT(few_points),         SPANWOOD_CONSTANT(tail_discount),
    SPANWOOD_CONSTANT(clear_depth),        SPANWOOD_CONSTANT(jump_weight),
    SPANWOOD_CONSTANT(elbow_weight),       SPANWOOD_CONSTANT(finer_weight),
};
#undef SPANWOOD_CONSTANT
static_assert(sizeof(ContactConstants) == kConstants.size() * sizeof(double));

ContactInput view(const Input& input) {
  const auto& [neighbors, distances, edges, lengths, rows, table, first_row, exponent, is_euclidean,
               values] = input;
  require(std::abs(std::int64_t{exponent}) < 4096, "the exponent is out of range");
  require(values.size() == kConstants.size(), "expected a value for each constant");
  ContactConstants constants;
  for (std::size_t i = 0; i < values.size(); ++i) constants.*kConstants[i].second = values[i];
  require(std::ranges::all_of(values, [](double value) { return std::abs(value) <= 1e9; }) &&
              constants.settling_rounds <= 100,
          "a constant is out of range");
  return {
      as_matrix(neighbors), as_matrix(distances), as_matrix(edges), as_span(lengths), as_span(rows),
      as_matrix(table),     as_span(first_row),   exponent,         is_euclidean,     constants};
}

py::tuple cut(const Input& input, std::size_t clusters, double min_cluster_size,
              const Context& context) {
  const ContactInput points = view(input);
  ContactClusters found = compute(
      context, [&](Team& team) { return contact_cut(points, {clusters, min_cluster_size}, team); });
  std::vector<double> levels;
  for (const auto& [count, strength, jump, dip, proof, evidence] : found.levels) {
    levels.insert(levels.end(), {double(count), strength, jump, dip, proof, evidence});
  }
  return py::make_tuple(to_array(std::move(found.labels)), found.gaussian,
                        to_array(std::move(levels), {found.levels.size(), 6}));
}

py::array borders(const Input& input, const Array<Index>& labels, const Context& context) {
  const ContactInput points = view(input);
  const std::vector<Cut> found =
      compute(context, [&](Team& team) { return contact_borders(points, as_span(labels), team); });
  std::vector<double> cuts;
  for (const Cut& c : found) {
    cuts.insert(cuts.end(), {double(c.first), double(c.second), c.contact, c.gap, c.valley, c.step,
                             c.strength, c.significance});
  }
  return to_array(std::move(cuts), {found.size(), 8});
}

py::array foreground(const Input& input, const Array<Index>& labels, const Context& context) {
  const ContactInput points = view(input);
  return to_array(compute(
      context, [&](Team& team) { return without_background(points, as_span(labels), team); }));
}

const Topic topic([](py::module_& module) {
  py::dict constants;
  for (const auto& [name, member] : kConstants) constants[name] = ContactConstants{}.*member;
  module.attr("CONTACT_CONSTANTS") = constants;
  module.attr("CONTACT_NEIGHBORS") = kContactNeighbors;
  module.attr("CONTACT_AXES") = kMostAxes;
  module.def("contact_cut", &cut);
  module.def("contact_borders", &borders);
  module.def("without_background", &foreground);
  module.def("spacing_rank", &spacing_rank);
  module.def("pair_contact", py::vectorize(&pair_contact));
});

}  // namespace
}  // namespace spanwood::bindings
