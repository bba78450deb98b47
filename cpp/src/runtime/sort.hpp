#pragma once

#include <array>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "spanwood/team.hpp"
#include "spanwood/types.hpp"

namespace spanwood {

// An integer that sorts as the number does; both zeros get one key.
inline std::uint64_t sort_key(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);
  return bits ^ (std::uint64_t(std::int64_t(bits) >> 63) | std::uint64_t{1} << 63);
}

// A stable radix sort by key(item, 0), then key(item, 1), and so on below `levels`. Each pass
// spreads the keys' actual range over its buckets, so skewed keys cost few passes.
template <class T, class Key>
class RadixSort {
 public:
  RadixSort(Key key, std::size_t levels, Team& team) : key_(key), levels_(levels), team_(team) {}

  void sort(Buffer<T>& items) {
    Buffer<T> spare(items.size());
    sorted_ = items.data();
    spare_ = spare.data();
    const std::size_t shared_size = std::max(kChunk, items.size() / (4 * team_.size()));
    std::vector<Run> large{{0, items.size(), 0, false}}, small;
    while (!large.empty()) {
      const Run run = large.back();
      large.pop_back();
      if (run.size() > shared_size && run.level < levels_) {
        split_together(run, large);
      } else {
        small.push_back(run);
      }
    }
    const std::size_t grain = 1 + small.size() * (kChunk / 4) / (items.size() + 1);
    team_.parallel_for(small.size(), grain, [&](std::size_t begin, std::size_t end, std::size_t) {
      std::vector<Run> pending(small.begin() + begin, small.begin() + end);
      while (!pending.empty()) {
        const Run run = pending.back();
        pending.pop_back();
        split_alone(run, pending);
      }
    });
  }

 private:
  static constexpr int kDigitBits = 11;
  static constexpr std::size_t kChunk = 4096;
  static constexpr std::size_t kInsertionSize = 20;
  using Counts = std::array<std::size_t, 1 << kDigitBits>;

  struct Run {
    std::size_t begin, end, level;
    bool in_spare;
    std::size_t size() const { return end - begin; }
  };

  struct Range {
    std::uint64_t low = ~std::uint64_t{0}, high = 0;
    int shift_for(int bits) const { return std::max(0, int(std::bit_width(high - low)) - bits); }
  };

  T* source(const Run& run) const { return (run.in_spare ? spare_ : sorted_) + run.begin; }
  T* target(const Run& run) const { return run.in_spare ? sorted_ : spare_; }

  Range range_of(std::span<const T> items, std::size_t level) const {
    Range range;
    for (const T& item : items) {
      const std::uint64_t key = key_(item, level);
      range = {std::min(range.low, key), std::max(range.high, key)};
    }
    return range;
  }

  void split_together(const Run& run, std::vector<Run>& pending) {
    const std::size_t chunk = std::clamp(run.size() / (8 * team_.size()), kChunk, 64 * kChunk);
    const auto each_chunk = [&](auto body) {
      team_.parallel_for(run.size(), chunk, [&](std::size_t begin, std::size_t end, std::size_t) {
        body(std::span<const T>(source(run) + begin, end - begin), begin / chunk);
      });
    };
    std::vector<Range> ranges((run.size() + chunk - 1) / chunk);
    each_chunk([&](auto items, std::size_t c) { ranges[c] = range_of(items, run.level); });
    Range all;
    for (const Range& one : ranges)
      all = {std::min(all.low, one.low), std::max(all.high, one.high)};
    if (all.low == all.high) {
      return pending.push_back({run.begin, run.end, run.level + 1, run.in_spare});
    }
    const auto digit = [this, low = all.low, shift = all.shift_for(kDigitBits), level = run.level](
                           const T& item) { return (key_(item, level) - low) >> shift; };
    std::vector<Counts> next(ranges.size());
    each_chunk([&](auto items, std::size_t c) {
      for (const T& item : items) ++next[c][digit(item)];
    });
    for (std::size_t bucket = 0, place = run.begin; place < run.end; ++bucket) {
      const std::size_t first = place;
      for (Counts& counts : next) place += std::exchange(counts[bucket], place);
      if (place > first) pending.push_back({first, place, run.level, !run.in_spare});
    }
    each_chunk([&, out = target(run)](auto items, std::size_t c) {
      for (const T& item : items) out[next[c][digit(item)]++] = item;
    });
  }

  void split_alone(Run run, std::vector<Run>& pending) const {
    const std::span<const T> items(source(run), run.size());
    if (run.size() <= kInsertionSize) return insert_all(items, run.begin, run.level);
    if (run.size() > kChunk) team_.checkpoint();
    Range range;
    for (; run.level < levels_; ++run.level) {
      range = range_of(items, run.level);
      if (range.low < range.high) break;
    }
    if (run.level == levels_) return insert_all(items, run.begin, run.level);

    const int shift = range.shift_for(std::min(kDigitBits, int(std::bit_width(run.size()))));
    const auto digit = [&](const T& item) { return (key_(item, run.level) - range.low) >> shift; };
    const std::size_t buckets = ((range.high - range.low) >> shift) + 1;
    Counts next;
    std::fill_n(next.begin(), buckets, 0);
    for (const T& item : items) ++next[digit(item)];
    const std::size_t first_large = pending.size();
    for (std::size_t bucket = 0, place = run.begin; bucket < buckets; ++bucket) {
      const std::size_t size = std::exchange(next[bucket], place);
      if (size > kInsertionSize) pending.push_back({place, place + size, run.level, !run.in_spare});
      place += size;
    }
    T* const out = target(run);
    for (const T& item : items) out[next[digit(item)]++] = item;
    // The stretches between large buckets are nearly in order already.
    std::size_t begin = run.begin;
    for (const Run& large : std::span(pending).subspan(first_large)) {
      insert_all({out + begin, out + large.begin}, begin, run.level);
      begin = large.end;
    }
    insert_all({out + begin, out + run.end}, begin, run.level);
  }

  // Insertion sort into the final array; `items` may already lie there.
  void insert_all(std::span<const T> items, std::size_t begin, std::size_t first_level) const {
    const auto precedes = [&](const T& a, const T& b) {
      for (std::size_t level = first_level; level < levels_; ++level) {
        const std::uint64_t key_a = key_(a, level), key_b = key_(b, level);
        if (key_a != key_b) return key_a < key_b;
      }
      return false;
    };
    T* const out = sorted_ + begin;
    for (std::size_t i = 0; i < items.size(); ++i) {
      const T item = items[i];
      std::size_t place = i;
      for (; place > 0 && precedes(item, out[place - 1]); --place) out[place] = out[place - 1];
      out[place] = item;
    }
  }

  Key key_;
  std::size_t levels_;
  Team& team_;
  T* sorted_ = nullptr;
  T* spare_ = nullptr;
};

template <class T, class Key>
void sort_by_keys(Buffer<T>& items, std::size_t levels, Key key, Team& team) {
  RadixSort<T, Key>(key, levels, team).sort(items);
}

inline std::uint64_t edge_key(const Edge& edge, std::size_t level) {
  return level == 0 ? sort_key(edge.weight) : edge.ends();
}

inline void sort_edges(Buffer<Edge>& edges, Team& team) {
  sort_by_keys(
      edges, 2, [](const Edge& edge, std::size_t level) { return edge_key(edge, level); }, team);
}

}  // namespace spanwood
