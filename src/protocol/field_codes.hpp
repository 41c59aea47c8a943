// The pieces that records and uploads share: ids, whole values, and lists of field numbers.
#pragma once

#include <cstdint>
#include <limits>

#include "store/layout.hpp"
#include "wire/bits.hpp"

namespace ambit::protocol {

using store::Word;
using wire::BitReader;
using wire::BitWriter;

inline constexpr std::uint32_t word_max = std::numeric_limits<std::uint32_t>::max();

/// The server's classes, in its order, which is how the wire numbers them.
using Classes = std::span<const store::ClassLayout* const>;

void put_class(BitWriter& out, std::size_t number, std::size_t count);
/// Null after a failure.
const store::ClassLayout* get_class(BitReader& in, Classes classes);

void put_entity(BitWriter& out, EntityId entity);
/// Never null, unless the read fails.
EntityId get_entity(BitReader& in);

/// A small field's whole value, from and to its words of the row. The reader keeps within those
/// words, but leaves it to `store::legal` to check the value.
void put_value(BitWriter& out, const store::FieldLayout& field, const Word* row);
void get_value(BitReader& in, const store::FieldLayout& field, Word* row);

/// A list of rising field numbers, with at least one. Each is followed by its payload and then by
/// a bit that says whether another follows.
class FieldListWriter {
public:
    explicit FieldListWriter(BitWriter& out) : out_(&out) {}

    void add(std::uint32_t field) {
        if (next_ != 0) out_->put_bit(true);
        out_->put_golomb(field - next_, 1);
        next_ = field + 1;
    }
    void finish() { out_->put_bit(false); }

private:
    BitWriter* out_;
    std::uint32_t next_ = 0;
};

/// Calls `read_payload` with each number of the list. One that is not below `count` is a failure.
template <class ReadPayload>
void get_field_list(BitReader& in, std::size_t count, ReadPayload read_payload) {
    for (std::uint64_t next = 0; next == 0 || in.get_bit(); ++next) {
        next += in.get_golomb(1);
        if (next >= count) in.fail();
        if (!in.ok()) return;
        read_payload(static_cast<std::uint16_t>(next));
    }
}

}  // namespace ambit::protocol
