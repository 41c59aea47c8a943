#include "server/post.hpp"

#include <algorithm>

#include "base/sort_unique.hpp"
#include "wire/msgpack.hpp"

namespace ambit::server {
namespace {

using protocol::Note;

// An honest client has one second's worth in hand, and a stalled stream delivers many at once.
constexpr Time note_burst = std::chrono::seconds(10);
// The most that one of them adds to a note.
constexpr std::size_t wait_bytes_max = 24;

ServerEvent result_of(EntityId player, protocol::Calls::Call call) {
    return {.kind = ServerEvent::Kind::call_result,
            .player = player,
            .call = call.id,
            .name = std::move(call.name)};
}

}  // namespace

Result<SharedLetter> Post::seal(const Note& note, EntityId subject) {
    const std::size_t bytes_max =
        note.gives_ways() ? protocol::note_bytes_max : realm_->config.server_event_bytes_max;
    if (const Status checked = check(note, bytes_max); !checked) return checked.error();
    Letter letter{++last_letter_,
                  realm_->metadata.newest(),
                  Delivery::reliable,
                  note.kind == Note::Kind::event,
                  {},
                  {}};
    put_note(letter.note, note);
    if (subject) letter.entities.push_back(subject);
    for (const Data& arg : note.args) arg.find_entities(letter.entities);
    sort_unique(letter.entities);
    const std::size_t bytes_at_most = protocol::note_datagram_header_bytes + 1 +
                                      wait_bytes_max * letter.entities.size() + letter.note.size();
    if (note.kind == Note::Kind::unreliable_event && bytes_at_most <= datagram_bytes_min)
        letter.delivery = Delivery::unreliable;
    return std::make_shared<const Letter>(std::move(letter));
}

void Post::send_to_streamers(EntityIndex entity, SharedLetter letter) {
    stream_letters_.entities.insert(entity);
    stream_letters_.by_entity[entity].push_back(std::move(letter));
}

void Post::end_tick() {
    stream_letters_.entities.clear();
    stream_letters_.by_entity.clear();
}

Result<CallId> Post::call(Session& callee, Note note) {
    protocol::Calls& made = open_[callee.player()].made;
    if (made.size() >= realm_->config.pending_calls_max)
        return protocol::too_many_calls(made.size());
    note.call = {++last_call_};
    Result<SharedLetter> letter = seal(note);
    if (!letter) return letter.error();
    callee.mailbox.add(std::move(*letter));
    made.add({note.call, realm_->now + note.timeout, std::move(note.name)});
    return note.call;
}

EntityId Post::caller_of(CallId call) const {
    const auto found = callers_.find(call.number);
    return found == callers_.end() ? EntityId{} : found->second;
}

Status Post::reply(Session& caller, Note note) {
    protocol::Calls& received = open_[caller.player()].received;
    const CallId call = std::exchange(note.call, received.find(note.call)->callers_id);
    Result<SharedLetter> letter = seal(note);
    if (!letter) return letter.error();
    caller.mailbox.add(std::move(*letter));
    received.take(call);
    callers_.erase(call.number);
    return {};
}

void Post::receive(Session& sender, Note note) {
    if (sender.leaving) return;
    if (note.kind == Note::Kind::answer || note.kind == Note::Kind::failure)
        return take_reply(sender, note);
    if (const Status taken = take_request(sender, note); !taken)
        refuse(sender, note, taken.error());
}

void Post::refuse(Session& sender, const Note& note, const Error& reason) {
    sender.floods.note_refusal();
    realm_->events.push_if_room({.kind = ServerEvent::Kind::message_refused,
                                 .player = sender.player(),
                                 .reason = reason,
                                 .name = wire::printable(note.name)});
    if (note.kind == Note::Kind::call)
        sender.mailbox.add(seal(protocol::failure_of(note.call, reason)).value());
}

void Post::keep_to_match(const Session& sender, Args& args) const {
    const store::Store& store = realm_->world.store();
    const MatchId match = store.standing(sender.player().index).match;
    for (Data& arg : args) {
        if (!wire::may_hold_entity(wire::text_of(arg.msgpack()))) continue;
        arg = arg.with_entities([&](EntityId entity) {
            return store.contains(entity) && store.standing(entity.index).match == match
                       ? Data(entity)
                       : Data();
        });
    }
}

Status Post::take_request(Session& sender, Note& note) {
    const ServerConfig& config = realm_->config;
    if (!sender.note_rate.take(config.client_events_per_second, note_burst, realm_->now)) {
        return Error{Errc::rate_limited,
                     "the client sent too many events: clientEventsPerSecond is " +
                         std::to_string(config.client_events_per_second)};
    }
    if (Status checked = check(note, config.client_event_bytes_max); !checked) return checked;
    keep_to_match(sender, note.args);
    if (note.kind == Note::Kind::meta_write) return write_meta(sender, note);

    ServerEvent event{.kind = ServerEvent::Kind::remote_event,
                      .player = sender.player(),
                      .delivery = note.delivery()};
    if (note.kind == Note::Kind::call) {
        protocol::Calls& received = open_[sender.player()].received;
        if (received.size() >= config.pending_calls_max)
            return protocol::too_many_calls(received.size());
        event.kind = ServerEvent::Kind::call;
        event.call = {++last_call_};
        received.add({event.call, realm_->now + note.timeout, {}, note.call});
        callers_[event.call.number] = sender.player();
    }
    event.name = std::move(note.name);
    event.args = std::move(note.args);
    realm_->events.push(std::move(event));
    return {};
}

Status Post::write_meta(const Session& sender, const Note& note) {
    const EntityId player = sender.player();
    const store::Dictionary& keys = realm_->metadata.keys(player.index, Meta::stream_synced);
    Status checked =
        protocol::check_client_write(realm_->config.client_stream_synced_meta, keys, note);
    if (!checked) return checked;
    if (note.args.empty())
        realm_->put_meta(player, Meta::stream_synced, note.name, nullptr, player);
    for (const auto& [key, value] : protocol::values_of(note))
        realm_->put_meta(player, Meta::stream_synced, key, &value, player);
    return {};
}

void Post::take_reply(Session& sender, Note& note) {
    const auto calls = open_.find(sender.player());
    // An answer that comes after the time-out is nobody's fault.
    auto call = calls == open_.end() ? std::nullopt : calls->second.made.take(note.call);
    if (!call) return;
    ServerEvent result = result_of(sender.player(), std::move(*call));
    if (note.kind == Note::Kind::failure) {
        // A client does not get to say that its call failed in any other way.
        result.reason = {Errc::rejected, error_of(note).message};
    } else if (const Status checked = check(note, realm_->config.client_event_bytes_max);
               !checked) {
        result.reason = checked.error();
    } else {
        keep_to_match(sender, note.args);
        result.value = std::move(note.args.front());
    }
    realm_->events.push(std::move(result));
}

void Post::end_calls(EntityId player, OpenCalls& calls, Time until, const Error& reason) {
    while (const auto call = calls.received.take_overdue(until)) callers_.erase(call->id.number);
    while (auto call = calls.made.take_overdue(until)) {
        ServerEvent result = result_of(player, std::move(*call));
        result.reason = reason;
        realm_->events.push(std::move(result));
    }
}

void Post::expire() {
    if (open_.empty()) return;
    const Error reason = protocol::no_answer_in_time();
    for (auto next = open_.begin(); next != open_.end();) {
        auto& [player, calls] = *next;
        end_calls(player, calls, realm_->now, reason);
        next = calls.made.size() + calls.received.size() == 0 ? open_.erase(next) : std::next(next);
    }
}

void Post::forget(const Session& session) {
    const EntityId player = session.player();
    if (const auto node = open_.extract(player))
        end_calls(player, node.mapped(), Time::max(), {Errc::closed, "the player has left"});

    std::size_t reported = 0;
    std::size_t rest = session.mailbox.events_lost();
    for (const SharedLetter& letter : session.mailbox.unconfirmed()) {
        if (!letter->is_reliable_event) continue;
        if (reported++ >= undelivered_reports_max) {
            ++rest;
            continue;
        }
        protocol::BodyReader in(wire::bytes_of(letter->note));
        Note note = get_note(in);
        realm_->events.push({.kind = ServerEvent::Kind::undelivered,
                             .player = player,
                             .name = std::move(note.name),
                             .args = std::move(note.args)});
    }
    if (rest > 0)
        realm_->events.push(
            {.kind = ServerEvent::Kind::undelivered, .player = player, .value = Data(rest)});
}

}  // namespace ambit::server
