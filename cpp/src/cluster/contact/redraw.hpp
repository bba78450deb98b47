#pragma once

#include <optional>

#include "cluster/contact/hierarchy.hpp"
#include "cluster/contact/proof.hpp"

namespace spanwood::contact {

// The points' clusters according to a mixture, if one describes the points about as well as their
// neighbours do and respects the borders that a jump vouches for. `groups` are the merged grains.
std::optional<Partition> redrawn_by_mixture(const Contacts& contacts, const Grains& grains,
                                            const Hierarchy& hierarchy, const Partition& groups,
                                            Prover& prover, Team& team);

}  // namespace spanwood::contact
