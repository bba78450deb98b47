#include "spanwood/team.hpp"

#include <system_error>
#include <utility>

namespace spanwood {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto kLongestSleep = std::chrono::milliseconds(20);
constexpr std::size_t kMaxThreads = 1024;

// Unwinds a task after another has failed; the first failure is the one reported.
struct Abandoned {};

// Loops follow each other closely, and waking a sleeping thread costs more than a short wait.
template <class Condition>
void spin_until(Condition holds) {
  const auto deadline = Clock::now() + std::chrono::microseconds(200);
  while (!holds() && Clock::now() < deadline) std::this_thread::yield();
}

// The C++ runtime allocates a thread's exception state on first use and aborts if it cannot, so
// that must not wait until memory has run out.
void prepare_to_throw() { [[maybe_unused]] volatile int count = std::uncaught_exceptions(); }

}  // namespace

Team::Team(std::size_t threads, Monitor monitor, Seconds interval)
    : size_(std::clamp<std::size_t>(threads, 1, kMaxThreads)),
      monitor_(std::move(monitor)),
      interval_(interval) {
  prepare_to_throw();
}

Team::~Team() {
  {
    std::lock_guard lock(mutex_);
    closing_ = true;
    ++loop_number_;
  }
  work_ready_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void Team::begin_phase(const char* name) {
  phase_ = name;
  fraction_ = 0;
  loops_set_fraction_ = true;
}

void Team::set_progress(double fraction) {
  fraction_ = fraction;
  loops_set_fraction_ = false;
}

void Team::checkpoint() {
  if (failed_.load(std::memory_order_relaxed)) throw Abandoned{};
  if (!monitor_ || std::this_thread::get_id() != owner_) return;
  if (Clock::now() - last_report_ < interval_) return;
  monitor_(phase_, fraction_);
  last_report_ = Clock::now();
}

void Team::run_tasks(std::size_t count, const Task& task) {
  if (count == 0) return;
  if (count == 1) {
    checkpoint();
    return task(0, 0);
  }
  const std::size_t workers = workers_for(count);
  if (shares_.size() < workers) shares_ = std::vector<Share>(workers);
  hire(workers - 1);
  {
    std::lock_guard lock(mutex_);
    task_ = &task;
    task_count_ = count;
    for (std::size_t w = 0; w < workers; ++w) {
      shares_[w].next = count * w / workers;
      shares_[w].end = count * (w + 1) / workers;
    }
    ++loop_number_;
  }
  work_ready_.notify_all();
  take_tasks(0);
  await_helpers();
  if (failed_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Team::hire(std::size_t helpers) {
  try {
    while (helpers_.size() < helpers) {
      helpers_.emplace_back(&Team::serve, this, helpers_.size() + 1);
    }
  } catch (const std::system_error&) {
    // The system grants no more threads; those we have take all the tasks.
  }
}

void Team::serve(std::size_t worker) {
  prepare_to_throw();
  for (std::size_t seen = 0;;) {
    const auto has_news = [&] { return loop_number_ != seen; };
    spin_until(has_news);
    std::unique_lock lock(mutex_);
    work_ready_.wait(lock, has_news);
    if (closing_) return;
    seen = loop_number_;
    if (task_ == nullptr) continue;
    ++busy_helpers_;
    lock.unlock();
    take_tasks(worker);
    lock.lock();
    if (--busy_helpers_ == 0) work_done_.notify_one();
  }
}

void Team::take_tasks(std::size_t worker) {
  const std::size_t workers = workers_for(task_count_);
  try {
    for (std::size_t turn = 0, taken = 0; turn < workers; ++turn) {
      Share& share = shares_[(worker + turn) % workers];
      for (std::size_t i; (i = share.next++) < share.end; ++taken) {
        if (worker == 0 && loops_set_fraction_) {
          fraction_ = std::min(1.0, double(taken * workers) / double(task_count_));
        }
        checkpoint();
        (*task_)(i, worker);
      }
    }
  } catch (...) {
    record_failure();
  }
}

void Team::await_helpers() {
  const auto all_idle = [&] { return busy_helpers_ == 0; };
  spin_until(all_idle);
  std::unique_lock lock(mutex_);
  while (!work_done_.wait_for(lock, kLongestSleep, all_idle)) {
    lock.unlock();
    try {
      checkpoint();
    } catch (...) {
      record_failure();
    }
    lock.lock();
  }
  task_ = nullptr;
}

void Team::record_failure() {
  std::lock_guard lock(mutex_);
  if (!failed_.exchange(true)) failure_ = std::current_exception();
}

}  // namespace spanwood
