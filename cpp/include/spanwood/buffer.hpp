#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace spanwood {

// Large blocks start on a cache line and ask for huge pages, which spares most page faults.
void* allocate_bytes(std::size_t bytes);
void release_bytes(void* block, std::size_t bytes) noexcept;

template <class T>
struct BufferAllocator {
  using value_type = T;
  BufferAllocator() = default;
  template <class U>
  BufferAllocator(const BufferAllocator<U>&) noexcept {}

  T* allocate(std::size_t n) { return static_cast<T*>(allocate_bytes(n * sizeof(T))); }
  void deallocate(T* block, std::size_t n) noexcept { release_bytes(block, n * sizeof(T)); }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  friend bool operator==(BufferAllocator, BufferAllocator) { return true; }
};

// A vector whose Buffer<T>(n) leaves numbers uninitialised, so that threads can fill it.
template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

}  // namespace spanwood
