// Whichever allocation fails, on whichever thread, a method throws std::bad_alloc or gives the
// right result, and it leaves nothing allocated.

#include <atomic>
#include <new>

#include "jobs.hpp"

using namespace spanwood;
using namespace spanwood::tests;

namespace {

std::atomic<long> allocations{0}, doomed{-1}, live{0};

void* allocate(std::size_t bytes, std::size_t alignment) {
  if (allocations++ == doomed) throw std::bad_alloc();
  ++live;
  return std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
}

void release(void* block) {
  live -= block != nullptr;
  std::free(block);
}

void fail_allocations_in_turn(Numbers (*job)(const Table&, Team&), const Table& table) {
  const auto run = [&](long failing) {
    allocations = 0;
    doomed = failing;
    Team team(3);
    return job(table, team);
  };
  const Numbers expected = run(-1);
  const long total = allocations, before = live;
  long refusals = 0;
  for (long failing = 0; failing < total; failing += 1 + total / 150) {
    try {
      CHECK(run(failing) == expected);
    } catch (const std::bad_alloc&) {
      ++refusals;
    }
    CHECK(live == before);
  }
  doomed = -1;
  CHECK(refusals > 0);
}

}  // namespace

void* operator new(std::size_t bytes) { return allocate(bytes, alignof(std::max_align_t)); }
void* operator new(std::size_t bytes, std::align_val_t to) {
  return allocate(bytes, std::size_t(to));
}
void* operator new(std::size_t, const std::nothrow_t&) noexcept { return nullptr; }
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t) noexcept { release(block); }
void operator delete(void* block, std::align_val_t) noexcept { release(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { release(block); }

int main() {
  for (const Table& table : {cubes(1200, 2, 3), cubes(300, 24, 3)}) {
    for (const auto job : kJobs) fail_allocations_in_turn(job, table);
  }
}
