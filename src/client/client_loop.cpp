// The half of `Client` that a host calls: bytes in, and bytes out.
#include "client/client_impl.hpp"

namespace ambit {
namespace {

std::vector<const store::ClassLayout*> in_server_order(std::span<const store::ClassLayout> layouts,
                                                       const protocol::Welcome& welcome) {
    std::vector<const store::ClassLayout*> classes;
    classes.reserve(welcome.client_classes.size());
    for (const ClassId id : welcome.client_classes) classes.push_back(&layouts[id.index]);
    return classes;
}

std::unique_ptr<client::Controls> controls_for(const store::ClassLayout& player,
                                               std::uint32_t tick_rate) {
    if (!player.info->has_input()) return nullptr;
    return std::make_unique<client::Controls>(player, tick_rate);
}

}  // namespace

Client::Impl::Stream::Stream(const Impl& client, const protocol::Welcome& welcome)
    : tick_rate(welcome.tick_rate),
      up_axis(welcome.up_axis),
      classes(in_server_order(client.layouts, welcome)),
      frames(classes, welcome.tick),
      controls(controls_for(*classes[welcome.player_class], tick_rate)),
      uploader(classes, controls.get()),
      clock(client.config, welcome.tick_rate) {}

Client::Impl::Impl(Schema classes, ClientConfig settings)
    : schema(std::move(classes)),
      config(std::move(settings)),
      layouts(store::lay_out(schema)),
      replica(layouts, config, stats),
      post(replica, itinerary) {}

Status Client::Impl::receive_datagram(Stream& current, Bytes bytes, Time now) {
    if (bytes.size() > datagram_bytes_max)
        return Error{Errc::malformed, "a datagram from the server is too long"};
    if (protocol::carries_notes(bytes)) {
        if (post.receive_datagram(bytes)) return {};
        return Error{Errc::malformed, "the server's unreliable events do not decode"};
    }
    const Tick newest = current.frames.newest_tick();
    const auto read = current.frames.read(bytes, replica);
    if (!read) return read.error();
    const std::optional<protocol::FrameHeader>& header = *read;
    if (!header) {
        ++stats.datagrams_late;
        return {};
    }
    ack_owed = true;
    if (header->tick > newest) {
        ++stats.frames;
        current.clock.note_frame(header->tick, now);
    }
    if (header->receipt) {
        if (const auto round_trip = current.uploader.apply(*header->receipt, now)) {
            current.clock.note_round_trip(*round_trip);
        }
        if (const auto buffered = header->receipt->buffered; buffered && current.controls) {
            stats.inputs_buffered = *buffered;
            current.controls->note_report(header->tick, *buffered);
        }
    }
    for (const EntityId lost : replica.take_lost()) {
        if (const client::Entity* entity = replica.find(lost))
            current.hand_overs.begin(*entity, current.uploader, current.clock);
    }
    post.release();
    return {};
}

Status Client::Impl::receive_reliable(Bytes bytes) {
    inbox.append(bytes);
    for (;;) {
        const auto next = inbox.next(protocol::large_fields_bytes_max);
        if (!next) return next.error();
        const std::optional<protocol::Message>& message = *next;
        if (!message) return {};
        const bool welcomed = state == ClientState::connected;
        if (!welcomed && message->kind == protocol::MessageKind::welcome) {
            if (Status taken = take_welcome(message->body); !taken) return taken;
        } else if (!welcomed || !receive_message(*stream, *message)) {
            return Error{Errc::malformed, "a message of kind " +
                                              std::to_string(static_cast<int>(message->kind)) +
                                              " from the server is unexpected, or does not decode"};
        }
        post.release();
    }
}

bool Client::Impl::receive_message(const Stream& current, const protocol::Message& message) {
    using protocol::MessageKind;
    protocol::BodyReader in(message.body);
    switch (message.kind) {
        case MessageKind::large_fields: {
            const auto fields = protocol::get_large_fields(message.body, current.classes);
            return fields && replica.apply(*fields);
        }
        case MessageKind::note: return post.receive(message.body);
        case MessageKind::notes_taken: {
            const auto taken = protocol::NoteTally::read(message.body);
            return taken && post.confirm(*taken);
        }
        case MessageKind::meta_entry: {
            const protocol::MetaEntry entry = get_meta_entry(in, current.classes.size());
            return in.finished() &&
                   replica.known().apply(entry, *current.classes[entry.class_number]);
        }
        // A failure in the rest closes the client, so it does not matter what they have applied.
        case MessageKind::release:
            while (in.more()) {
                const protocol::Slot slot = in.number_up_to(protocol::slots_max - 1);
                replica.end_visit(slot, in.number_up_to(protocol::word_max));
            }
            break;
        case MessageKind::group: replica.known().apply(get_group_entry(in)); break;
        case MessageKind::new_match: replica.known().leave_match(get_entities(in)); break;
        case MessageKind::match_told: replica.known().drop_unconfirmed(); break;
        case MessageKind::forget: replica.known().apply(get_forgetting(in)); break;
        default: return false;
    }
    return in.finished();
}

// Answering each frame as it comes keeps uploads in step with the server's tick, and lets the
// transport's own ack share their packet. Without frames they go by the clock. An input cannot
// wait, so with inputs it is the ack that rides along.
bool Client::Impl::upload_due(const Stream& current, Time now) const {
    if (!last_upload) return true;
    const Time tick = current.clock.tick_interval();
    const Time waited = now - *last_upload;
    if (current.controls) return current.controls->has_unsent() || waited >= tick * 3 / 2;
    if (ack_owed) return waited >= tick / 2;
    return waited >= (last_upload_answered ? tick * 3 / 2 : tick);
}

void Client::receive(Channel channel, Bytes bytes, Time now) {
    Impl& self = *impl_;
    if (!self.wants_connection) return;
    self.stats.bytes_received += bytes.size();
    self.last_received = now;
    // A datagram that overtakes the welcome counts as lost.
    if (channel == Channel::datagram && self.state != ClientState::connected) return;
    const Status received = channel == Channel::datagram
                                ? self.receive_datagram(*self.stream, bytes, now)
                                : self.receive_reliable(bytes);
    if (!received) {
        ++self.stats.decode_errors;
        return disconnect(received.error());
    }
    if (self.state == ClientState::connected && self.itinerary.is_moving())
        return disconnect({Errc::moved, "the player is moving to another server"});
    const Status fits =
        self.footprint.check(self.stats.bytes_received + self.post.answered_bytes(),
                             [&] { return self.replica.footprint() + self.post.footprint(); });
    if (!fits) disconnect(fits.error());
}

std::span<const Outgoing> Client::update(Time now) {
    Impl& self = *impl_;
    self.outgoing.clear();
    self.replica.forget_departed();
    if (self.state == ClientState::closed) return {};
    self.post.advance(now);
    self.replica.drop_excess_events();
    if (!self.wants_connection) {
        self.wait_to_reconnect(now);
        return {};
    }
    if (self.state == ClientState::connected) {
        // A WebSocket on a dead network would say nothing for minutes.
        if (self.pass &&
            now - self.last_received > std::chrono::milliseconds(self.pass->timeout_ms)) {
            disconnect({Errc::timed_out, "the server sent nothing within clientTimeout"});
            return {};
        }
        Impl::Stream* stream = self.stream.get();
        if (stream->prediction) stream->prediction->advance(now);
        // An input goes with what the game has drawn, so this comes before the clock moves on.
        if (const Tick newest = stream->frames.newest_tick(); stream->controls && newest != 0)
            stream->controls->advance(now, newest, stream->clock.ticks_in(render_time()));
        stream->clock.advance(now);
        stream->hand_overs.end_finished(stream->clock);
        if (self.upload_due(*stream, now)) {
            stream->uploader.flush(self.replica, stream->frames.ledger(), now, self.outbox,
                                   self.outgoing);
            self.last_upload = now;
            self.last_upload_answered = std::exchange(self.ack_owed, false);
        }
        self.post.flush(self.outbox, self.outgoing);
    }
    if (!self.outbox.empty()) {
        self.outgoing.push_back({{}, Channel::reliable, self.outbox.items()});
        self.outbox.pop(self.outbox.size());
    }
    for (const Outgoing& message : self.outgoing) self.stats.bytes_sent += message.bytes.size();
    return self.outgoing;
}

}  // namespace ambit
