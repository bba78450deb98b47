#include "spanwood/columns.hpp"

#include "binding.hpp"

namespace spanwood::bindings {
namespace {

double step(const Array<double>& values) { return rounding_step(as_span(values)); }

py::tuple groups(const Array<double>& values, std::size_t rows) {
  ColumnGroups found = find_groups(as_span(values), rows);
  return py::make_tuple(found.is_likely, found.is_clear, found.is_wide, found.spread, found.gap,
                        to_array(std::move(found.borders)));
}

const Topic topic([](py::module_& module) {
  module.def("rounding_step", &step);
  module.def("chance_separation", &chance_separation);
  module.def("column_groups", &groups);
});

}  // namespace
}  // namespace spanwood::bindings
