#include "cluster/nats/queues.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

namespace ambit::cluster {

Lane::Lane()
    : thread_([this](const std::stop_token& stop) {
          std::unique_lock lock(mutex_);
          while (added_.wait(lock, stop, [&] { return !tasks_.empty(); }) &&
                 !stop.stop_requested()) {
              const Task task = std::move(tasks_.front());
              tasks_.pop_front();
              lock.unlock();
              task();
              lock.lock();
          }
      }) {}

void Lane::add(Task task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    added_.notify_one();
}

Inbox::Inbox() : bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void Inbox::close_bell(int number) { close(number); }

void Inbox::add(Task task) {
    const std::scoped_lock lock(mutex_);
    if (tasks_.empty()) eventfd_write(bell_.get(), 1);
    tasks_.push_back(std::move(task));
}

std::size_t Inbox::size() const {
    const std::scoped_lock lock(mutex_);
    return tasks_.size();
}

void Inbox::run() {
    std::unique_lock lock(mutex_);
    if (tasks_.empty()) return;
    eventfd_t rings = 0;
    eventfd_read(bell_.get(), &rings);
    const std::deque<Task> due = std::exchange(tasks_, {});
    lock.unlock();
    for (const Task& task : due) task();
}

}  // namespace ambit::cluster
