// A team runs each task once, and hands errors and cancellations to its owner.

#include <algorithm>
#include <stdexcept>

#include "spanwood/team.hpp"
#include "support.hpp"

using namespace spanwood;

namespace {

template <class Error>
bool throws(auto call) {
  try {
    call();
  } catch (const Error&) {
    return true;
  }
  return false;
}

void each_task_runs_once(Team& team) {
  std::vector<int> visits(100);
  for (int loop = 0; loop < 300; ++loop) {
    team.parallel_for(visits.size(), 7,
                      [&](std::size_t begin, std::size_t end, std::size_t worker) {
                        CHECK(worker < team.size());
                        while (begin < end) ++visits[begin++];
                      });
  }
  CHECK(std::ranges::count(visits, 300) == 100);
}

// Its tasks end only by an exception, so a lost one hangs the test.
void run_until_stopped(Team& team, bool helper_fails) {
  team.parallel_for(team.size(), 1, [&](std::size_t, std::size_t, std::size_t worker) {
    if (helper_fails && worker == 1) throw std::range_error("on a helper");
    for (;; std::this_thread::yield()) team.checkpoint();
  });
}

}  // namespace

int main() {
  Team team(4);
  each_task_runs_once(team);
  CHECK(throws<std::range_error>([&] { run_until_stopped(team, true); }));
  each_task_runs_once(team);

  Team cancelled(4, [](const char*, double) { throw std::domain_error("by the monitor"); });
  CHECK(throws<std::domain_error>([&] { run_until_stopped(cancelled, false); }));
}
