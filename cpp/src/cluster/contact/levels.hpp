#pragma once

#include "cluster/contact/grains.hpp"
#include "cluster/contact/hierarchy.hpp"
#include "cluster/contact/proof.hpp"

namespace spanwood::contact {

// The proof and the evidence of the numbers of clusters that are worth examining, from 1 up.
std::vector<Level> examine_levels(const Contacts& contacts, const Grains& grains,
                                  const Hierarchy& hierarchy, Prover& prover, Team& team);

}  // namespace spanwood::contact
