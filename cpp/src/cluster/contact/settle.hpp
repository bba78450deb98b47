#pragma once

#include "cluster/contact/contacts.hpp"

namespace spanwood::contact {

// Lets the points near a border follow the vote of their contacts.
Partition settled(const Contacts& contacts, const Partition& clusters, Team& team);

}  // namespace spanwood::contact
