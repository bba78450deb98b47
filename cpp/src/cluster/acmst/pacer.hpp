#pragma once

#include "spanwood/team.hpp"

namespace spanwood::acmst {

// Answers Ctrl-C from inner loops, whose steps are too short to read the clock each time.
class Pacer {
 public:
  explicit Pacer(Team& team) : team_(team) {}

  void step() {
    if (++steps_ % 64 == 0) team_.checkpoint();
  }

 private:
  Team& team_;
  unsigned steps_ = 0;
};

}  // namespace spanwood::acmst
