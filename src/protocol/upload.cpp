#include "protocol/upload.hpp"

#include "protocol/frame.hpp"

namespace ambit::protocol {
namespace {

constexpr unsigned sequence_bits = 32;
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
    out.put(header.sequence, sequence_bits);
    out.put(ack.newest & low_bits(sequence_bits), sequence_bits);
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
    header.sequence = static_cast<std::uint32_t>(in.get(sequence_bits));
    const Sequence behind = (sent - in.get(sequence_bits)) & low_bits(sequence_bits);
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

void put_update(BitWriter& out, const Update& update, std::size_t class_number,
                std::size_t class_count) {
    out.put_bit(true);
    put_class(out, class_number, class_count);
    put_entity(out, update.entity);
    out.put_golomb(update.epoch);
    FieldListWriter list(out);
    for (const std::uint16_t index : update.fields) {
        const store::FieldLayout& field = update.layout->fields[index];
        list.add(index);
        put_value(out, *update.layout, field, update.row + field.first);
    }
    list.finish();
}

const Update* UpdateReader::next(BitReader& in, Classes classes) {
    if (!in.get_bit()) return nullptr;
    const store::ClassLayout* layout = get_class(in, classes);
    if (layout == nullptr) return nullptr;
    const EntityId entity = get_entity(in);
    const std::uint32_t epoch = in.get_golomb_up_to(word_max);
    fields_.clear();
    row_.resize(layout->coded_words);
    get_field_list(in, layout->fields.size(), [&](std::uint16_t index) {
        const store::FieldLayout& field = layout->fields[index];
        if (field.storage == store::Storage::large) return static_cast<void>(in.fail());
        fields_.push_back(index);
        get_value(in, *layout, field, &row_[field.first]);
    });
    update_ = {layout, entity, epoch, fields_, row_.data()};
    return in.ok() ? &update_ : nullptr;
}

}  // namespace ambit::protocol
