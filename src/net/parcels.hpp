#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ambit/types.hpp"

namespace ambit::net {

/// Copies of byte strings, each with a label, that are handed on later in the same order.
template <class Label>
class Parcels {
public:
    void add(const Label& label, Bytes bytes) {
        entries_.push_back({label, bytes_.size(), bytes.size()});
        bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    }

    std::size_t size() const { return entries_.size(); }
    const Label& label(std::size_t index) const { return entries_[index].label; }
    Bytes bytes(std::size_t index) const {
        return Bytes(bytes_).subspan(entries_[index].start, entries_[index].size);
    }

    void clear() {
        entries_.clear();
        bytes_.clear();
        // Only a gap in a stream that is filled at last gives this much, or a flood.
        if (bytes_.capacity() > kept_bytes_max) bytes_.shrink_to_fit();
        if (entries_.capacity() * sizeof(Entry) > kept_bytes_max) entries_.shrink_to_fit();
    }

private:
    struct Entry {
        Label label;
        std::size_t start, size;
    };
    static constexpr std::size_t kept_bytes_max = std::size_t{1} << 20U;

    std::vector<Entry> entries_;
    std::vector<std::uint8_t> bytes_;
};

}  // namespace ambit::net
