#include "server/stream_dialect.hpp"
#include "wire/text.hpp"

#include <algorithm>

namespace ambit::server {
namespace {

// Large fields, metadata and events get what movement leaves, and at least one part in this many.
constexpr std::size_t reliable_share = 8;

std::optional<protocol::ReturnPass> pass_for(Session& session, const ServerConfig& config) {
    const Pass& pass = *session.pass;
    if (!pass.ticket) return std::nullopt;
    return {{*pass.ticket, config.client_timeout_ms,
             pass.has_resumed ? std::optional(session.notes_taken.tell()) : std::nullopt}};
}

// No honest client sends one, and the rest of it is not worth receiving.
Error refuse_long_note(Peer& peer, const protocol::Inbox::Start& start) {
    Realm& realm = peer.realm();
    std::string name = protocol::name_in(start.message.body);
    Error reason{Errc::out_of_range, '"' + wire::printable(name, 64) + "\": it takes about " +
                                         std::to_string(start.body_bytes) +
                                         " bytes; maxClientScriptEventSize is " +
                                         std::to_string(realm.config.client_event_bytes_max)};
    realm.events.push_if_room({.kind = ServerEvent::Kind::message_refused,
                               .player = peer.session()->player(),
                               .reason = reason,
                               .name = std::move(name)});
    return reason;
}

}  // namespace

Status StreamDialect::receive(Peer& peer, Channel channel, Bytes bytes) {
    if (channel == Channel::reliable) return receive_reliable(peer, bytes);
    // A datagram that overtakes the hello counts as lost.
    if (!stream_) return {};
    return protocol::carries_notes(bytes) ? receive_notes(peer, bytes)
                                          : receive_datagram(peer, *peer.session(), bytes);
}

Status StreamDialect::receive_notes(Peer& peer, Bytes datagram) {
    auto in = notes_.open(datagram);
    if (!in) return {};
    if (datagram.size() > datagram_bytes_max) in->fail();
    std::vector<protocol::Note> notes;
    while (in->more()) {
        notes.push_back(get_note(*in));
        if (notes.back().delivery() != Delivery::unreliable) in->fail();
    }
    if (!in->finished())
        return Error{Errc::malformed, "the client's unreliable events do not decode"};
    for (protocol::Note& note : notes) peer.deliver(std::move(note));
    return {};
}

Status StreamDialect::receive_datagram(Peer& peer, Session& session, Bytes bytes) {
    auto& [header, proposal] = *scratch_;
    const Realm& realm = peer.realm();
    wire::BitReader in(bytes);
    protocol::get_upload_header(in, frames_.last_sequence(), header);
    if (!in.ok())
        return Error{Errc::malformed,
                     "the client's ack does not decode, or is of datagrams that were never sent"};
    if (session.inputs) get_inputs(in, realm.last_tick, session.inputs->arriving());
    // The form of the whole datagram is checked before any of it is applied.
    wire::BitReader updates = in;
    bool has_updates = false;
    while (bytes.size() <= datagram_bytes_max && protocol::get_update(in, classes_, proposal)) {
        has_updates = true;
        if (!realm.world.store().contains(proposal.entity)) continue;
        realm.world.store().prefetch_for_write(proposal.entity.index);
        realm.owners.prefetch(proposal.entity.index);
    }
    if (!in.finished()) return Error{Errc::malformed, "a datagram from the client does not decode"};
    if (!accept(session, header, realm.now)) return {};
    if (session.inputs) session.inputs->accept();
    while (has_updates && protocol::get_update(updates, classes_, proposal)) peer.submit(proposal);
    return {};
}

bool StreamDialect::accept(Session& session, const protocol::UploadHeader& header, Time now) {
    const auto ahead = static_cast<std::int32_t>(header.sequence - upload_sequence_);
    if (ahead <= 0) return false;
    const bool follows = ahead == 1 && upload_sequence_ != 0;
    upload_run_ = follows ? std::min(upload_run_ + 1, protocol::Receipt::run_max) : 0;
    upload_sequence_ = header.sequence;
    receipt_wanted_ = receipt_wanted_ || header.wants_receipt;
    session.note_heard(now);
    // A client that has acknowledged everything is not to blame if the server sends no more.
    const bool advances = header.ack.newest > ack_.newest;
    if (advances || header.ack.newest == frames_.last_sequence()) session.last_progress = now;
    if (advances) {
        ack_ = header.ack;
        ack_arrived_ = now;
    }
    return true;
}

Status StreamDialect::receive_reliable(Peer& peer, Bytes bytes) {
    inbox_.append(bytes);
    bool ended_message = false;
    for (;; ended_message = true) {
        const auto start = inbox_.peek();
        if (!start) return start.error();
        if (stream_ && *start && (*start)->message.kind == protocol::MessageKind::note) {
            const auto& [message, body_bytes] = **start;
            if (message.body.size() < std::min(body_bytes, protocol::note_start_bytes)) break;
            if (body_bytes > note_bytes_max_) return refuse_long_note(peer, **start);
        }
        const auto next = inbox_.next(message_bytes_max_);
        if (!next) return next.error();
        if (!*next) break;
        if (Status taken = receive_message(peer, **next); !taken) return taken;
    }
    if (stream_)
        peer.session()->stalls.note_received(ended_message, inbox_.size(), peer.realm().now);
    return {};
}

Status StreamDialect::receive_message(Peer& peer, const protocol::Message& message) {
    if (!stream_ && !agreement_ && message.kind == protocol::MessageKind::hello) {
        auto agreement = protocol::match_hello(message.body, peer.realm().schema);
        if (!agreement) return agreement.error();
        agreement_ = std::make_unique<protocol::Agreement>(std::move(*agreement));
        return peer.ask_admission(std::exchange(agreement_->request, {}));
    }
    if (stream_ && message.kind == protocol::MessageKind::large_update) {
        if (!protocol::get_large_update(message.body, classes_, scratch_->proposal)) {
            return Error{Errc::malformed, "a large update does not decode"};
        }
        peer.submit(scratch_->proposal);
        return {};
    }
    if (stream_ && message.kind == protocol::MessageKind::note) {
        protocol::BodyReader in(message.body);
        protocol::Note note = get_note(in);
        if (!in.finished() || note.gives_ways())
            return Error{Errc::malformed, "an event or call from the client does not decode"};
        peer.session()->notes_taken.add();
        peer.deliver(std::move(note));
        return {};
    }
    if (stream_ && message.kind == protocol::MessageKind::notes_taken) {
        const auto taken = protocol::NoteTally::read(message.body);
        Session& session = *peer.session();
        const std::size_t unconfirmed = session.mailbox.unconfirmed().size();
        if (!taken || !session.mailbox.confirm(*taken))
            return Error{Errc::malformed, "the client confirms events that were never sent"};
        if (session.mailbox.unconfirmed().size() < unconfirmed) session.stalls.note_confirmed();
        return {};
    }
    return Error{Errc::malformed, "the client sent a message of an unexpected kind"};
}

void StreamDialect::welcome(Realm& realm, Session& session) {
    const std::unique_ptr<protocol::Agreement> agreement = std::move(agreement_);
    const ServerConfig& config = realm.config;
    // What a client sends before it has the limits may be refused, but is not nonsense.
    note_bytes_max_ = std::max(config.client_event_bytes_max, protocol::NoteLimits().bytes_max) +
                      protocol::note_overhead_bytes;
    message_bytes_max_ = note_bytes_max_;
    bool has_large_fields = false;
    for (ClassId id; id.index < realm.schema.classes().size(); ++id.index) {
        session.sight.set_layout(id, realm.faces.use_layout(id, agreement->field_counts[id.index]));
        const store::ClassLayout& layout = realm.layouts[session.sight.layout_of(id)];
        classes_.push_back(&layout);
        for (const std::uint16_t index : layout.large_fields) {
            has_large_fields = true;
            if (!layout.fields[index].client_owned) continue;
            message_bytes_max_ = std::max(
                message_bytes_max_, protocol::large_header_bytes_max +
                                        protocol::large_value_bytes_max(layout.fields[index]));
        }
    }
    // So that the first losses allocate nothing.
    constexpr std::size_t gaps_usual = 8;
    ack_.gaps.reserve(gaps_usual);
    session.takes_notes = true;
    courier_.emplace(has_large_fields);
    stream_.emplace(session.sight, realm.last_tick);
    protocol::put_welcome(outbox_, {realm.config.tick_rate,
                                    realm.last_tick,
                                    session.player(),
                                    std::move(agreement->client_classes),
                                    {config.client_event_bytes_max, config.client_events_per_second,
                                     config.pending_calls_max, config.client_stream_synced_meta},
                                    realm.player_class.index,
                                    config.up_axis,
                                    pass_for(session, config)});
    greeting_bytes_ = outbox_.size();
}

void StreamDialect::look(Session& session, const TickContext& context, Workspace& workspace) {
    StreamState& stream = *stream_;
    const protocol::Sequence horizon = stream.ledger().horizon();
    session.stats.datagrams_lost += stream.apply(ack_, context.tick);
    if (stream.ledger().horizon() != horizon)
        session.note_round_trip(ack_arrived_ - context.times.of(stream.ledger().horizon_tick()));
    session.look(context, workspace.interest);
}

void StreamDialect::write(Session& session, const TickContext& context, Workspace& workspace) {
    StreamState& stream = *stream_;
    stream.note_changes(context.tick);
    // A client that has predicted a move must hear that there was none, even in a frame cut short.
    if (session.inputs) stream.owe(session.player().index);
    const Courier::Round round{session, stream, context, workspace};
    const bool owed = courier_->note_changes(round);
    send_reliable(session, std::exchange(greeting_bytes_, 0), workspace);
    if (tally_end_ == 0 && session.notes_taken.tell(outbox_)) tally_end_ = outbox_.size();

    const LinkState& link = session.link;
    const std::size_t fresh = std::min(session.tick_budget, link.window_bytes);
    const bool backlog = owed || !outbox_.empty();
    const std::size_t reserved =
        backlog ? std::min(fresh / reliable_share, link.reliable_bytes) : 0;
    FrameOrder order{
        .connection = session.connection,
        .tick = context.tick,
        .budget = fresh - reserved,
        .bytes_max = std::min(session.tick_budget + saved_bytes_, link.window_bytes) - reserved,
        .datagram_bytes = std::clamp(link.datagram_bytes, datagram_bytes_min, datagram_bytes_max),
        .receipt = std::nullopt,
    };
    // A client steers its inputs by every tick's report, above all by those in which none came.
    const auto buffered = session.inputs ? session.inputs->buffered() : std::nullopt;
    if (receipt_wanted_ || buffered) {
        order.receipt = {static_cast<std::uint16_t>(upload_sequence_), upload_run_,
                         context.now - session.last_heard, buffered};
    }
    const std::uint64_t sent_before = session.stats.bytes_sent;
    const FrameOutcome frame =
        frames_.write(stream, context.world, order, workspace, session.stats);
    session.stats.bytes_sent += frame.bytes;
    if (frame.bytes > 0) receipt_wanted_ = false;

    const bool saving = frame.blocked && session.tick_budget < datagram_bytes_max + reserved;
    if (backlog) {
        const std::size_t left = saving ? 0 : fresh - std::min(fresh, frame.bytes);
        std::size_t room = std::max(reserved, left);
        if (!session.mailbox.unreliable.empty()) {
            // They must not starve what has been waiting since an earlier tick.
            room -=
                courier_->send_unreliable(round, behind_ ? room / 2 : room, order.datagram_bytes);
        }
        room = std::min(room, link.reliable_bytes);
        courier_->fill(round, outbox_, room);
        behind_ = outbox_.size() >= room;
        send_reliable(session, std::min(room, outbox_.size()), workspace);
    }
    const std::size_t spent = session.stats.bytes_sent - sent_before;
    const std::size_t unspent =
        order.bytes_max + reserved - std::min(order.bytes_max + reserved, spent);
    saved_bytes_ = frame.rationed ? std::min(unspent, session.tick_budget) : 0;
    if (saving) saved_bytes_ = std::min(order.bytes_max - frame.bytes, datagram_bytes_max);
    // An event waits on the client for its entities, which may lack budget or have been lost.
    const bool held_back = (backlog && behind_) || frame.deferred || stream.is_lossy(context.tick);
    session.stalls.note_unconfirmed(session.mailbox.awaits_confirmation() && !held_back,
                                    context.now);
}

void StreamDialect::send_reliable(Session& session, std::size_t bytes, Workspace& workspace) {
    if (bytes == 0) return;
    workspace.dispatch.send(session.connection, Channel::reliable, outbox_.items().first(bytes));
    outbox_.pop(bytes);
    tally_end_ -= std::min(tally_end_, bytes);
    session.stats.bytes_sent += bytes;
}

}  // namespace ambit::server
