#include "spanwood/buffer.hpp"

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace spanwood {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::size_t kPage = 4096;

std::align_val_t alignment_for(std::size_t bytes) {
  if (bytes < kPage) return std::align_val_t{alignof(std::max_align_t)};
  return std::align_val_t{bytes < kHugePage ? 64 : kHugePage};
}

}  // namespace

void* allocate_bytes(std::size_t bytes) {
  void* block = ::operator new(bytes, alignment_for(bytes));
#if defined(MADV_HUGEPAGE)
  if (bytes >= kHugePage) madvise(block, bytes, MADV_HUGEPAGE);
#endif
  return block;
}

void release_bytes(void* block, std::size_t bytes) noexcept {
  ::operator delete(block, alignment_for(bytes));
}

}  // namespace spanwood
