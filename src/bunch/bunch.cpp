// A bunch:             | header | a mask bit for each field | a payload for each set bit |
// The coalesced form:  | count varint | length varint, bunch ... |
#include "ambit/bunch.hpp"

#include <algorithm>

#include "bunch/collection_payload.hpp"
#include "bunch/header.hpp"

namespace ambit::bunch {
namespace {

template <class T>
concept WholeCollection = std::same_as<T, CollectionDelta>;

void write_payload(const FieldCoder& coder, const Payload& payload, BodyWriter& out) {
    std::visit(
        [&]<class T>(const T& value) {
            if constexpr (WholeCollection<T>) {
                write_collection(coder, value, out);
            } else {
                coder.write(value, out);
            }
        },
        payload);
}

/// `change_at(0)`, `change_at(1)` and so on are the bunch's changes by ascending field.
template <class ChangeAt>
Verdict encode_in_order(const WireSchema& schema, const Bunch& bunch, ChangeAt change_at,
                        Buffer& out) {
    BodyWriter writer(out);
    write_preamble({bunch.header, schema.hash(), schema.layout_version()}, writer);
    std::size_t masked = 0;
    for (std::size_t i = 0; i < bunch.changes.size(); ++i) {
        const std::uint32_t field = change_at(i).field;
        if (field < masked) {
            writer.abandon();
            return {Fault::duplicate_field, field};
        }
        writer.put_zeros(field - masked);
        writer.put_bit(true);
        masked = field + 1;
    }
    const auto coders = schema.coders();
    writer.put_zeros(coders.size() - masked);
    for (std::size_t i = 0; i < bunch.changes.size(); ++i) {
        const Change& change = change_at(i);
        write_payload(coders[change.field], change.value, writer);
    }
    writer.finish();
    return {};
}

void read_mask(std::size_t field_count, BodyReader& in, std::vector<Change>& changes) {
    std::size_t count = 0;
    for (std::size_t first = 0; first < field_count; first += word_bits) {
        const auto width =
            static_cast<unsigned>(std::min<std::size_t>(word_bits, field_count - first));
        for (std::uint64_t bits = in.get(width); bits != 0; bits -= std::bit_floor(bits)) {
            if (count == changes.size()) changes.emplace_back();
            changes[count++].field = static_cast<std::uint32_t>(first + width - wire::width(bits));
        }
    }
    changes.resize(count);
}

Verdict read_bunch(const WireSchema& schema, BodyReader& in, Bunch& out) {
    const Preamble preamble = read_preamble(in);
    if (!preamble.suits(schema)) in.fail(Fault::schema_mismatch);
    out.header = preamble.header;
    const auto coders = schema.coders();
    read_mask(coders.size(), in, out.changes);
    if (!in.ok()) return in.fault();
    for (Change& change : out.changes) {
        const FieldCoder& coder = coders[change.field];
        if (coder.kind == Kind::collection) {
            read_collection(coder, in, FieldCoder::holding<CollectionDelta>(change.value));
        } else {
            coder.read(in, change.value);
        }
        if (!in.ok()) return {in.fault(), change.field};
    }
    in.expect_end();
    return in.fault();
}

Verdict read_coalesced(const WireSchema& schema, Bytes body, std::vector<Bunch>& out) {
    // Whole bytes are read at this level, so the reader's place is always a place in `body`.
    BodyReader in(body);
    out.resize(in.get_count(coalesced_bunches_max, 8));
    if (!in.ok()) return in.fault();
    Bytes rest = body.last(in.bits_left() / 8);
    std::uint32_t budget = decode_budget;
    for (Bunch& bunch : out) {
        BodyReader prefix(rest);
        const std::uint64_t length = prefix.get_varint();
        if (!prefix.ok()) return prefix.fault();
        rest = rest.last(prefix.bits_left() / 8);
        if (length > rest.size()) return Fault::length;

        BodyReader slice(rest.first(length), budget);
        if (const Verdict verdict = read_bunch(schema, slice, bunch); !verdict) return verdict;
        budget = slice.budget();
        rest = rest.subspan(length);
    }
    return rest.empty() ? Fault::none : Fault::length;
}

}  // namespace

Fault check_payload(const FieldCoder& coder, const Payload& value) {
    if (value.index() != static_cast<std::size_t>(coder.kind)) return Fault::wrong_kind;
    return std::visit(
        [&]<class T>(const T& held) {
            if constexpr (WholeCollection<T>) {
                return check_collection(coder, held);
            } else {
                return coder.check(held);
            }
        },
        value);
}

Verdict check_change(const WireSchema& schema, std::uint32_t field, const Payload& value) {
    const auto coders = schema.coders();
    if (field >= coders.size()) return {Fault::field_range, field};
    const Fault fault = check_payload(coders[field], value);
    return fault == Fault::none ? Verdict() : Verdict(fault, field);
}

Verdict encode(const WireSchema& schema, const Bunch& bunch, Buffer& out) {
    if (!has_tokens(bunch.header)) return Fault::zero_token;
    const std::vector<Change>& changes = bunch.changes;
    for (const Change& change : changes) {
        const Verdict verdict = check_change(schema, change.field, change.value);
        if (!verdict) return verdict;
    }
    if (std::ranges::is_sorted(changes, {}, &Change::field)) {
        return encode_in_order(
            schema, bunch, [&](std::size_t i) -> const Change& { return changes[i]; }, out);
    }
    std::vector<const Change*> sorted;
    sorted.reserve(changes.size());
    for (const Change& change : changes) sorted.push_back(&change);
    std::ranges::sort(sorted, {}, &Change::field);
    return encode_in_order(
        schema, bunch, [&](std::size_t i) -> const Change& { return *sorted[i]; }, out);
}

Verdict decode(const WireSchema& schema, Bytes body, Bunch& out) {
    BodyReader in(body);
    const Verdict verdict = read_bunch(schema, in, out);
    if (!verdict) {
        out.header = {};
        out.changes.clear();
    }
    return verdict;
}

Verdict encode_coalesced(const WireSchema& schema, std::span<const Bunch> bunches, Buffer& out) {
    if (bunches.size() > coalesced_bunches_max) return Fault::over_cap;
    BodyWriter writer(out);
    writer.put_varint(bunches.size());
    Buffer slice;
    for (const Bunch& bunch : bunches) {
        slice.clear();
        if (const Verdict verdict = encode(schema, bunch, slice); !verdict) {
            writer.abandon();
            return verdict;
        }
        writer.put_counted_bytes(slice);
    }
    writer.finish();
    return {};
}

Verdict decode_coalesced(const WireSchema& schema, Bytes body, std::vector<Bunch>& out) {
    const Verdict verdict = read_coalesced(schema, body, out);
    if (!verdict) out.clear();
    return verdict;
}

}  // namespace ambit::bunch
