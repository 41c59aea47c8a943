#include "net/send_queues.hpp"

#include <algorithm>
#include <iterator>

#include "base/prefetch.hpp"

namespace ambit::net {

void DatagramQueue::push(Bytes datagram, Bytes prefix) {
    if (datagram.empty() || bytes_.size() + prefix.size() + datagram.size() > bytes_max) return;
    bytes_.insert(bytes_.end(), prefix.begin(), prefix.end());
    bytes_.insert(bytes_.end(), datagram.begin(), datagram.end());
    ends_.push_back(bytes_.size());
}

Bytes DatagramQueue::front() const {
    const std::size_t start = next_ == 0 ? 0 : ends_[next_ - 1];
    return Bytes(bytes_).subspan(start, ends_[next_] - start);
}

void DatagramQueue::pop() {
    if (++next_ == ends_.size()) clear();
}

void DatagramQueue::clear() {
    bytes_.clear();
    ends_.clear();
    next_ = 0;
}

void DatagramQueue::prefetch() const {
    ambit::prefetch(std::span(bytes_));
    ambit::prefetch(std::span(ends_));
}

void StreamQueue::push(Bytes bytes) {
    while (!bytes.empty()) {
        const std::size_t used = end_ % block_bytes;
        if (used == 0) blocks_.emplace_back();
        if (sent_ == end_) sending_ = std::prev(blocks_.end());
        const std::size_t size = std::min(bytes.size(), block_bytes - used);
        std::copy_n(bytes.data(), size, &blocks_.back()[used]);
        bytes = bytes.subspan(size);
        end_ += size;
    }
}

Bytes StreamQueue::next_unsent() const {
    if (sent_ == end_) return {};
    const std::size_t start = sent_ % block_bytes;
    return Bytes(*sending_).subspan(start, std::min(unsent_bytes(), block_bytes - start));
}

void StreamQueue::mark_sent(std::size_t size) {
    sent_ += size;
    if (size > 0 && sent_ % block_bytes == 0) ++sending_;
}

void StreamQueue::release(std::size_t size) {
    const std::uint64_t emptied = ((released_ + size) / block_bytes) - (released_ / block_bytes);
    for (std::uint64_t i = 0; i < emptied; ++i) blocks_.pop_front();
    released_ += size;
}

Bytes OutgoingStream::next() const {
    const Bytes bytes = queue.next_unsent();
    const std::uint64_t allowed = limit - std::min(limit, queue.sent_bytes());
    return bytes.first(std::min<std::uint64_t>(bytes.size(), allowed));
}

void OutgoingStream::mark_sent(std::size_t size) {
    if (size == queue.unsent_bytes()) end_due_ = false;
    queue.mark_sent(size);
}

}  // namespace ambit::net
