#pragma once

#include "cluster/contact/contacts.hpp"

namespace spanwood::contact {

// A group is isolated if this many spacings part it from the rest.
inline constexpr double kIsolation = 3;

// Cuts the tree into grains of at least `least_rows` rows, at its longest edges. A smaller group
// stays apart only if it is isolated.
Partition cut_into_grains(const Contacts& contacts, std::size_t least_rows, Team& team);

}  // namespace spanwood::contact
