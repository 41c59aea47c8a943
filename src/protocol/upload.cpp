#include "protocol/upload.hpp"

#include "protocol/frame.hpp"

namespace ambit::protocol {
namespace {

constexpr unsigned upload_sequence_bits = 32;
constexpr unsigned distance_order = 2;

}  // namespace

void Ack::describe(const Ledger& ledger) {
    newest = ledger.horizon();
    gaps.clear();
    for (std::size_t i = 0; i < ledger.pending(); ++i) {
        const Sequence sequence = ledger.pending_sequence(i);
        if (sequence != newest + 1) {
            if (gaps.size() == gaps_max) return;
            gaps.push_back({newest + 1, sequence});
        }
        newest = sequence;
    }
}

void put_upload_header(BitWriter& out, const UploadHeader& header) {
    const Ack& ack = header.ack;
    out.put_bit(false);
    out.put(header.sequence, upload_sequence_bits);
    out.put(ack.newest & low_bits(upload_sequence_bits), upload_sequence_bits);
    out.put_golomb(ack.gaps.size());
    if (!ack.gaps.empty()) out.put_golomb(ack.newest - ack.gaps.front().first, distance_order);
    for (std::size_t i = 0; i < ack.gaps.size(); ++i) {
        if (i > 0) out.put_golomb(ack.gaps[i].first - ack.gaps[i - 1].end - 1, distance_order);
        out.put_golomb(ack.gaps[i].end - ack.gaps[i].first - 1);
    }
    out.put_bit(header.wants_receipt);
}

void get_upload_header(BitReader& in, Sequence sent, UploadHeader& header) {
    Ack& ack = header.ack;
    if (in.get_bit()) in.fail();
    header.sequence = static_cast<std::uint32_t>(in.get(upload_sequence_bits));
    const Sequence behind = (sent - in.get(upload_sequence_bits)) & low_bits(upload_sequence_bits);
    ack.newest = behind <= sent ? sent - behind : in.fail();

    ack.gaps.clear();
    const std::uint32_t count = in.get_golomb_up_to(Ack::gaps_max);
    for (std::uint32_t i = 0; i < count && in.ok(); ++i) {
        const Sequence distance = in.get_golomb_up_to(unacknowledged_max, distance_order);
        const Sequence first = i == 0 ? ack.newest - distance : ack.gaps.back().end + 1 + distance;
        const Sequence end = first + 1 + in.get_golomb_up_to(unacknowledged_max);
        if (first > ack.newest || end > ack.newest) in.fail();
        ack.gaps.push_back({first, end});
    }
    header.wants_receipt = in.get_bit();
}

void put_target(BitWriter& out, const UpdateTarget& target) {
    put_class(out, target.class_number, target.class_count);
    put_entity(out, target.entity);
    out.put_golomb(target.epoch);
}

bool get_target(BitReader& in, Classes classes, Proposal& proposal) {
    const store::ClassLayout* layout = get_class(in, classes);
    if (layout == nullptr) return false;
    const EntityId entity = get_entity(in);
    proposal.reset(*layout, entity, in.get_golomb_up_to(word_max));
    return in.ok();
}

void put_update(BitWriter& out, const UpdateTarget& target,
                std::span<const store::FieldLayout* const> fields, const Word* row) {
    out.put_bit(true);
    put_target(out, target);
    FieldListWriter list(out);
    for (const store::FieldLayout* field : fields) {
        list.add(field->index);
        put_value(out, *field, row);
    }
    list.finish();
}

bool get_update(BitReader& in, Classes classes, Proposal& proposal) {
    const std::size_t start = in.bits();
    if (!in.get_bit() || !get_target(in, classes, proposal)) return false;
    get_field_list(in, proposal.layout->fields.size(), [&](std::uint16_t index) {
        const store::FieldLayout& field = proposal.layout->fields[index];
        if (field.storage == store::Storage::large) return static_cast<void>(in.fail());
        proposal.fields.push_back(index);
        get_value(in, field, proposal.words.data());
    });
    proposal.bytes = wire::bytes_for(in.bits() - start);
    return in.ok();
}

}  // namespace ambit::protocol
