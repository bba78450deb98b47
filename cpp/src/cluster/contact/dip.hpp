// The measures along which the rows may thin out between two pieces.
#pragma once

#include "cluster/contact/paths.hpp"
#include "cluster/contact/profile.hpp"

namespace spanwood::contact {

// Two pieces, each as its grains.
using PiecePair = std::array<std::vector<Index>, 2>;

// Along the line that best parts the pieces.
Dip dip_along_line(const Contacts& contacts, const Grains& grains, const PiecePair& pieces);

// Along the paths that lead away from their border. Unlike a line, these follow a bend.
Dip dip_along_paths(const Contacts& contacts, const Grains& grains, const Paths& paths,
                    const PiecePair& pieces);

// From the usual density of one piece to that of the other. In one cloud, density changes smoothly.
Dip dip_along_density(const Contacts& contacts, const Grains& grains, const PiecePair& pieces);

}  // namespace spanwood::contact
