#pragma once

#include <cassert>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "base/prefetch.hpp"

namespace ambit {

/// A queue whose items are contiguous, and which stops allocating once it has reached its size.
template <class T>
class Fifo {
public:
    bool empty() const { return head_ == items_.size(); }
    std::size_t size() const { return items_.size() - head_; }
    /// Valid until the next push.
    std::span<T> items() { return std::span(items_).subspan(head_); }
    std::span<const T> items() const { return std::span(items_).subspan(head_); }
    T& front() { return items_[head_]; }
    const T& front() const { return items_[head_]; }
    /// Asks for where the next push will go.
    void prefetch() const {
        if (items_.capacity() > 0) prefetch_line(items_.data() + (empty() ? 0 : items_.size()));
    }

    void reserve(std::size_t count) { items_.reserve(count); }
    void push(T item) {
        make_room(1);
        items_.push_back(std::move(item));
    }
    void append(std::span<const T> more) {
        make_room(more.size());
        items_.insert(items_.end(), more.begin(), more.end());
    }
    void pop(std::size_t count = 1) {
        assert(count <= size());
        head_ += count;
    }

private:
    // Moves items down only when that frees half, which keeps a push constant in amortised time.
    void make_room(std::size_t count) {
        if (head_ >= size() && (empty() || items_.size() + count > items_.capacity())) {
            items_.erase(items_.begin(), items_.begin() + static_cast<std::ptrdiff_t>(head_));
            head_ = 0;
        }
    }

    std::vector<T> items_;
    std::size_t head_ = 0;
};

}  // namespace ambit
