#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace spanwood {

// The threads of one call. They start when first needed and end with the Team, so a later fork
// inherits none. Only the thread that made a Team may start its loops, and loops do not nest.
class Team {
 public:
  // Called on the owning thread, at the first checkpoint after each interval; throws to cancel.
  using Monitor = std::function<void(const char* phase, double fraction)>;
  using Seconds = std::chrono::duration<double>;

  explicit Team(std::size_t threads = std::thread::hardware_concurrency(), Monitor monitor = {},
                Seconds interval = Seconds(0.04));
  ~Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  std::size_t size() const { return size_; }

  // Names the work that follows, for the monitor. Loops advance its fraction by themselves.
  void begin_phase(const char* name);
  // For work of many loops or none: sets the fraction, and keeps loops from moving it.
  void set_progress(double fraction);
  // Throws if the work was cancelled. Any thread may call it, and long tasks must (about 30 ns).
  void checkpoint();

  // Calls body(begin, end, worker) on the runs [0, grain), [grain, 2 grain), ... of [0, count),
  // with worker < size(). The first exception is rethrown here.
  template <class Body>
  void parallel_for(std::size_t count, std::size_t grain, Body&& body) {
    const auto run = [&](std::size_t task, std::size_t worker) {
      body(task * grain, std::min(count, (task + 1) * grain), worker);
    };
    run_tasks((count + grain - 1) / grain, std::cref(run));
  }

  // Calls body(i) for each i < count; for bodies that take nanoseconds.
  template <class Body>
  void for_each(std::size_t count, Body&& body) {
    parallel_for(count, kLightGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
      for (std::size_t i = begin; i < end; ++i) body(i);
    });
  }

  static constexpr std::size_t kLightGrain = 8192;

 private:
  using Task = std::function<void(std::size_t task, std::size_t worker)>;

  // A worker starts on its own share of a loop, whose data the last loop left in its cache, and
  // then helps with the others.
  struct alignas(64) Share {
    std::atomic<std::size_t> next;
    std::size_t end;
  };

  std::size_t workers_for(std::size_t tasks) const { return std::min(size_, tasks); }
  void run_tasks(std::size_t count, const Task& task);
  void hire(std::size_t helpers);
  void serve(std::size_t worker);
  void take_tasks(std::size_t worker);
  void await_helpers();
  void record_failure();

  const std::size_t size_;
  const Monitor monitor_;
  const Seconds interval_;
  const std::thread::id owner_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point last_report_ = std::chrono::steady_clock::now();
  const char* phase_ = "";
  double fraction_ = 0;
  bool loops_set_fraction_ = true;

  std::vector<std::thread> helpers_;
  std::mutex mutex_;
  std::condition_variable work_ready_;
  std::condition_variable work_done_;
  const Task* task_ = nullptr;
  std::size_t task_count_ = 0;
  std::vector<Share> shares_;
  std::atomic<std::size_t> loop_number_{0};
  std::atomic<std::size_t> busy_helpers_{0};
  std::atomic<bool> failed_{false};
  bool closing_ = false;
  std::exception_ptr failure_;
};

// The kernels in use: "baseline" or "avx2". The variable SPANWOOD_SIMD forces one.
const char* instruction_set();

}  // namespace spanwood
