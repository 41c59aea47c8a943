#include "inspector/traffic_meter.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "protocol/presence.hpp"
#include "protocol/record_costs.hpp"

namespace ambit::inspector {
namespace {

using protocol::MessageKind;
using protocol::RecordKind;

constexpr std::size_t number_of(Expense expense) { return static_cast<std::size_t>(expense); }

bool is_in_frames(Expense expense) {
    return expense == Expense::frame_headers || expense == Expense::leaves ||
           expense == Expense::standing || expense == Expense::record_headers ||
           expense == Expense::keyframes || expense == Expense::small_field;
}

Expense expense_of(MessageKind kind) {
    switch (kind) {
        case MessageKind::note:
        case MessageKind::release: return Expense::events;
        case MessageKind::meta_entry:
        case MessageKind::group:
        case MessageKind::new_match:
        case MessageKind::match_told: return Expense::synced_meta;
        default: return Expense::other;
    }
}

std::size_t framed_bytes(const protocol::Message& message) {
    protocol::Outbox header;
    begin_message(header, message.kind, message.body.size());
    return header.size() + message.body.size();
}

void push(TrafficMeter::Backlog& backlog, std::size_t row, std::size_t bytes) {
    if (bytes > 0) backlog.pieces.push({row, bytes});
    backlog.bytes += bytes;
}

}  // namespace

TrafficMeter::TrafficMeter(const Schema& schema) {
    const auto add_rows = [&](Expense first, Expense end, std::optional<ClassId> class_id) {
        for (std::size_t number = number_of(first); number < number_of(end); ++number)
            rows_.push_back({static_cast<Expense>(number), class_id});
    };
    add_rows(Expense::frame_headers, Expense::standing, std::nullopt);
    for (const store::ClassLayout& layout : store::lay_out(schema)) {
        first_rows_.push_back(rows_.size());
        for (const store::FieldLayout& field : layout.fields) {
            const bool large = field.storage == store::Storage::large;
            rows_.push_back(
                {large ? Expense::large_field : Expense::small_field, layout.id, field.index});
        }
        // The standing comes first, where a `CostReader` wants it.
        add_rows(Expense::standing, Expense::small_field, layout.id);
    }
    first_rows_.push_back(rows_.size());
    bits_.resize(rows_.size());
}

std::size_t TrafficMeter::row_of(ClassId class_id, Expense expense) const {
    return first_rows_[class_id.index + 1] - number_of(Expense::small_field) + number_of(expense);
}

TrafficMeter::Backlog TrafficMeter::backlog_of(const server::Session& session) {
    Backlog backlog;
    if (const auto* dialect = dynamic_cast<const server::StreamDialect*>(session.dialect))
        push(backlog, number_of(Expense::other), dialect->unsent().size());
    return backlog;
}

void TrafficMeter::add_turn(const server::Session& session, const server::Workspace& workspace,
                            bool read_frame, Backlog& backlog) {
    const auto* dialect = dynamic_cast<const server::StreamDialect*>(session.dialect);
    messages_.clear();
    reliable_.clear();
    workspace.dispatch.list_latest(session.connection, messages_);
    for (const auto& [connection, channel, bytes] : messages_) {
        if (dialect == nullptr) {
            bits_[number_of(Expense::gateway)] += 8 * bytes.size();
        } else if (channel == Channel::reliable) {
            reliable_.insert(reliable_.end(), bytes.begin(), bytes.end());
        } else if (protocol::carries_notes(bytes)) {
            bits_[number_of(Expense::events)] += 8 * bytes.size();
        } else {
            frame_bytes_ += bytes.size();
            if (read_frame) add_datagram(*dialect, bytes);
        }
    }
    if (dialect != nullptr) add_reliable(*dialect, backlog);
}

// The ledger changes only with the next ack, so it still has what the datagram was coded against.
void TrafficMeter::add_datagram(const server::StreamDialect& dialect, Bytes datagram) {
    const protocol::Ledger& ledger = dialect.stream().ledger();
    wire::BitReader in(datagram);
    const protocol::Sequence sequence =
        protocol::get_frame_sequence(in, ledger.horizon()).value_or(0);
    const protocol::FrameHeader header = get_own_frame_header(in, sequence, ledger);
    get_presence(in, present_, header.range, ledger, header.tick);
    const std::size_t records_start = in.bits();
    each_record(present_, header.range.first / word_bits, ledger,
                [&](protocol::Slot slot) { add_record(dialect, slot, header.tick, in); });
    assert(in.finished());
    bits_[number_of(Expense::frame_headers)] += 8 * datagram.size() - (in.bits() - records_start);
    frame_bytes_read_ += datagram.size();
}

void TrafficMeter::add_record(const server::StreamDialect& dialect, protocol::Slot slot, Tick tick,
                              wire::BitReader& in) {
    const server::StreamState& stream = dialect.stream();
    const std::size_t start = in.bits();
    const RecordKind kind = protocol::get_record_kind(in, stream.established(slot));
    if (kind == RecordKind::leave) {
        protocol::get_leave(in);
        bits_[number_of(Expense::leaves)] += in.bits() - start;
        return;
    }
    const interest::Sight& sight = stream.sight();
    const store::ClassLayout& layout = sight.layout(slot);
    if (!stream.established(slot)) protocol::get_class(in, dialect.classes());
    row_ = layout.initial_row;
    if (kind == RecordKind::keyframe) {
        protocol::get_keyframe(in, layout, row_.data());
        bits_[row_of(layout.id, Expense::keyframes)] += in.bits() - start;
        return;
    }
    protocol::CostReader costs(in, std::span(bits_).subspan(first_rows_[layout.id.index]));
    if (kind == RecordKind::absolute) {
        get_absolute(costs, layout, row_.data());
    } else {
        const protocol::Baselines baselines(stream.ledger().candidates(slot, stream.is_sparse()),
                                            tick);
        const interest::Source source = sight.source(slot);
        const protocol::BaselineRows rows =
            sight.faces()
                .store_of(source)
                .recall(interest::Faces::index_of(source), baselines.ticks(tick))
                .second;
        get_delta(costs, layout, kind, rows, protocol::Predictor(baselines), row_.data());
    }
    in = static_cast<const wire::BitReader&>(costs);
    bits_[row_of(layout.id, Expense::record_headers)] += in.bits() - start - costs.charged();
}

// A message is read whole when it is queued, and counted as its bytes leave.
void TrafficMeter::add_reliable(const server::StreamDialect& dialect, Backlog& backlog) {
    protocol::Inbox queued;
    std::size_t known = backlog.bytes;
    for (const Bytes part : {Bytes(reliable_), dialect.unsent()}) {
        const std::size_t skipped = std::min(known, part.size());
        queued.append(part.subspan(skipped));
        known -= skipped;
    }
    while (const auto message = queued.next(protocol::word_max).value())
        queue(*message, dialect.classes(), backlog);

    backlog.bytes -= reliable_.size();
    for (std::size_t left = reliable_.size(); left > 0;) {
        Backlog::Piece& piece = backlog.pieces.front();
        const std::size_t sent = std::min(left, piece.bytes);
        bits_[piece.row] += 8 * sent;
        left -= sent;
        piece.bytes -= sent;
        if (piece.bytes == 0) backlog.pieces.pop();
    }
}

void TrafficMeter::queue(const protocol::Message& message, protocol::Classes classes,
                         Backlog& backlog) const {
    std::size_t bytes = framed_bytes(message);
    if (message.kind != MessageKind::large_fields)
        return push(backlog, number_of(expense_of(message.kind)), bytes);
    const protocol::LargeFields large = *protocol::get_large_fields(message.body, classes);
    const ClassId class_id = large.layout->id;
    for (const protocol::LargeValue& value : large.values) bytes -= value.bytes.size();
    push(backlog, row_of(class_id, Expense::large_headers), bytes - large.meta.size());
    for (const protocol::LargeValue& value : large.values)
        push(backlog, row_of(class_id, *value.field), value.bytes.size());
    push(backlog, row_of(class_id, Expense::stream_synced_meta), large.meta.size());
}

void TrafficMeter::absorb(TrafficMeter& other) {
    for (std::size_t row = 0; row < bits_.size(); ++row)
        bits_[row] += std::exchange(other.bits_[row], 0);
    frame_bytes_ += std::exchange(other.frame_bytes_, 0);
    frame_bytes_read_ += std::exchange(other.frame_bytes_read_, 0);
}

Traffic TrafficMeter::take() {
    const std::uint64_t sent = std::exchange(frame_bytes_, 0);
    const std::uint64_t read = std::exchange(frame_bytes_read_, 0);
    Traffic traffic;
    if (sent > 0) traffic.coverage = static_cast<double>(read) / static_cast<double>(sent);
    if (read == 0) bits_[number_of(Expense::other)] += 8 * sent;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        if (bits_[row] == 0) continue;
        TrafficRow& listed = traffic.rows.emplace_back(rows_[row]);
        listed.bytes = static_cast<double>(std::exchange(bits_[row], 0)) / 8;
        if (is_in_frames(listed.expense)) listed.bytes /= traffic.coverage;
    }
    std::ranges::sort(traffic.rows, std::greater(), &TrafficRow::bytes);
    return traffic;
}

}  // namespace ambit::inspector
