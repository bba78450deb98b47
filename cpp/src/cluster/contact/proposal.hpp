#pragma once

#include "cluster/contact/sample.hpp"

namespace spanwood::contact {

// A mixture that is fitted to the sample, and what it makes of the grains and points.
struct Proposal {
  // `start` are groups of grains. They are first relaxed on `relax_on`, if that is given.
  Proposal(const Contacts& contacts, const Grains& grains, const Sample& sample,
           const Partition& start, const Sample* relax_on, Team& team);

  // Gives each point to the likeliest of its grain's candidates.
  Partition assign(const Contacts& contacts, const Grains& grains, const Sample& sample,
                   Team& team) const;

  mixture::Rivals rivals;
  mixture::Mixture fitted;
  std::vector<std::vector<Index>> candidates;  // the components that share in each grain
  Partition groups;                            // each grain in the component with most of it
};

}  // namespace spanwood::contact
