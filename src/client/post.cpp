#include "client/post.hpp"

#include <algorithm>

namespace ambit::client {

using Kind = ClientEvent::Kind;

namespace {

using namespace std::chrono_literals;
using protocol::Note;

constexpr Time burst = 1s;
// That burst, and four seconds more.
constexpr std::size_t unsent_seconds_max = 5;
// Below what a transport queues, so a stalled stream holds the game back before it ends.
constexpr std::size_t unconfirmed_bytes_max = std::size_t{8} << 20U;

// A server that keeps a note waiting for ever does not exhaust the client's memory.
constexpr std::size_t held_bytes_max = std::size_t{256} << 20U;
constexpr std::size_t held_unreliable_max = 4096;
constexpr Time unreliable_wait_max = 1s;

}  // namespace

Status Post::enqueue(const Note& note, bool paced) {
    if (Status checked = check(note, limits_.bytes_max); !checked) return checked;
    if (paced && paced_unsent_ >= unsent_seconds_max * limits_.per_second) {
        return Error{Errc::rate_limited, "too many events wait to be sent: the server takes " +
                                             std::to_string(limits_.per_second) + " a second"};
    }
    std::string bytes;
    put_note(bytes, note);
    const bool unreliable =
        note.delivery() == Delivery::unreliable &&
        protocol::note_datagram_header_bytes + bytes.size() <= datagram_bytes_min;
    unsent_.push_back({std::move(bytes), paced, unreliable, note.kind == Note::Kind::event,
                       note.kind == Note::Kind::call ? note.call : CallId{}});
    paced_unsent_ += paced ? 1 : 0;
    return {};
}

Status Post::send(const Note& note) { return enqueue(note, true); }

Result<CallId> Post::call(Note note) {
    if (made_.size() >= limits_.pending_calls_max)
        return protocol::too_many_calls(limits_.pending_calls_max);
    note.call = {++last_call_};
    if (const Status queued = enqueue(note, true); !queued) return queued.error();
    made_.add({note.call, now_ + note.timeout, std::move(note.name)});
    return note.call;
}

Status Post::reply(Note note) {
    const protocol::Calls::Call* call = received_.find(note.call);
    if (call == nullptr) return protocol::no_such_call(note.call);
    note.call = call->callers_id;
    Status queued = enqueue(note, false);
    if (!queued) return queued;
    received_.take(call->id);
    answered_bytes_ += unsent_.back().note.size();
    return {};
}

void Post::flush(protocol::Outbox& outbox, std::vector<Outgoing>& datagrams) {
    datagrams_.clear();
    taken_.tell(outbox);
    for (; !unsent_.empty() && unconfirmed_bytes_ < unconfirmed_bytes_max; unsent_.pop_front()) {
        const auto& [note, paced, unreliable, is_reliable_event, call] = unsent_.front();
        // The game has been told that it failed, and may have made it again.
        const bool timed_out = call && made_.find(call) == nullptr;
        if (paced && !timed_out && !pace_.take(limits_.per_second, burst, now_)) break;
        paced_unsent_ -= paced ? 1 : 0;
        if (timed_out) continue;
        if (!unreliable) {
            put_message(outbox, protocol::MessageKind::note, wire::bytes_of(note));
            unconfirmed_bytes_ += sizeof(Unsent) + note.size();
            unconfirmed_.push_back(std::move(unsent_.front()));
            continue;
        }
        if (datagrams_.empty() || datagrams_.back().size() + note.size() > datagram_bytes_min)
            protocol::begin_note_datagram(datagrams_.emplace_back(), ++last_datagram_);
        datagrams_.back() += note;
    }
    for (const std::string& datagram : datagrams_)
        datagrams.push_back({{}, Channel::datagram, wire::bytes_of(datagram)});
}

std::optional<Post::Held> Post::read(protocol::BodyReader& in) const {
    Held held{get_waits(in), get_note(in), 0, now_ + unreliable_wait_max};
    if (!in.ok() || held.note.kind == Note::Kind::meta_write ||
        !check(held.note, protocol::note_bytes_max) ||
        (held.note.gives_ways() && !ways_in(held.note)))
        return std::nullopt;
    return held;
}

bool Post::receive(Bytes message) {
    protocol::BodyReader in(message);
    std::optional<Held> held = read(in);
    if (!held || !in.finished()) return false;
    held_bytes_ += held->bytes = sizeof(Held) + message.size() +
                                 held->note.args.size() * sizeof(Data) +
                                 held->waits.size() * sizeof(protocol::Wait);
    held_.push_back(std::move(*held));
    return held_bytes_ <= held_bytes_max;
}

bool Post::receive_datagram(Bytes datagram) {
    auto in = window_.open(datagram);
    if (!in) return true;
    while (in->more()) {
        std::optional<Held> held = read(*in);
        if (!held || held->note.delivery() != Delivery::unreliable) return false;
        if (is_ready(*held)) {
            deliver(std::move(held->note));
        } else if (held_unreliable_.size() < held_unreliable_max) {
            held_unreliable_.push_back(std::move(*held));
        }
    }
    return in->finished();
}

bool Post::is_ready(Held& held) const {
    while (!held.waits.empty() && replica_->satisfies(held.waits.back())) held.waits.pop_back();
    return held.waits.empty();
}

void Post::release() {
    for (; !held_.empty() && is_ready(held_.front()); held_.pop_front()) {
        held_bytes_ -= held_.front().bytes;
        taken_.add();
        deliver(std::move(held_.front().note));
    }
    for (std::size_t left = held_unreliable_.size(); left > 0; --left) {
        Held held = std::move(held_unreliable_.front());
        held_unreliable_.pop_front();
        if (held.deadline < now_) continue;
        if (is_ready(held)) {
            deliver(std::move(held.note));
        } else {
            held_unreliable_.push_back(std::move(held));
        }
    }
}

void Post::deliver(Note note) {
    if (auto ways = note.gives_ways() ? ways_in(note) : std::nullopt) {
        if (note.kind == Note::Kind::fallbacks) return itinerary_->set_fallbacks(*ways);
        return itinerary_->head_for(std::move(ways->front()));
    }
    for (Data& arg : note.args) arg = replica_->known().resolved(arg);
    if (note.kind == Note::Kind::answer || note.kind == Note::Kind::failure) {
        auto call = made_.take(note.call);
        if (!call) return;
        ClientEvent result{
            .kind = Kind::call_result, .call = call->id, .name = std::move(call->name)};
        if (note.kind == Note::Kind::answer) {
            result.value = std::move(note.args.front());
        } else {
            result.error = error_of(note);
        }
        return replica_->events().add(std::move(result));
    }
    ClientEvent event{.kind = Kind::remote_event,
                      .delivery = note.delivery(),
                      .name = std::move(note.name),
                      .args = std::move(note.args)};
    if (note.kind == Note::Kind::call) {
        event.kind = Kind::call;
        event.call = {++last_call_};
        received_.add({event.call, now_ + note.timeout, {}, note.call});
    }
    replica_->events().add(std::move(event));
}

void Post::fail_calls(Time until, const Error& reason) {
    while (auto call = made_.take_overdue(until)) {
        replica_->events().add({.kind = Kind::call_result,
                                .call = call->id,
                                .name = std::move(call->name),
                                .error = reason});
    }
}

void Post::advance(Time now) {
    if (!start_) start_ = now;
    now_ = std::max(now_, now - *start_);
    while (received_.take_overdue(now_)) {
    }
    if (made_.size() > 0) fail_calls(now_, protocol::no_answer_in_time());
}

std::size_t Post::footprint() const {
    std::size_t bytes = received_.size() * 3 * sizeof(protocol::Calls::Call);
    for (const Unsent& unsent : unsent_) bytes += sizeof unsent + unsent.note.capacity();
    return bytes;
}

bool Post::confirm(std::uint64_t taken) {
    if (taken < confirmed_ || taken - confirmed_ > unconfirmed_.size()) return false;
    for (; confirmed_ < taken; ++confirmed_, unconfirmed_.pop_front())
        unconfirmed_bytes_ -= sizeof(Unsent) + unconfirmed_.front().note.size();
    return true;
}

std::uint64_t Post::interrupt() {
    held_.clear();
    held_unreliable_.clear();
    held_bytes_ = 0;
    window_ = {};
    return taken_.tell();
}

void Post::resume() {
    // They were meant for a moment that has passed.
    std::erase_if(unsent_, [](const Unsent& note) { return note.unreliable; });
    for (; !unconfirmed_.empty(); unconfirmed_.pop_back())
        unsent_.push_front(std::move(unconfirmed_.back()));
    unconfirmed_bytes_ = 0;
    paced_unsent_ = static_cast<std::size_t>(std::ranges::count(unsent_, true, &Unsent::paced));
}

void Post::stop(const Error& reason) {
    fail_calls(Time::max(), {Errc::closed, "the connection has ended: " + reason.message});
    resume();
    for (const Unsent& unsent : unsent_) {
        if (!unsent.is_reliable_event) continue;
        protocol::BodyReader in(wire::bytes_of(unsent.note));
        Note note = get_note(in);
        replica_->events().add({.kind = Kind::undelivered,
                                .name = std::move(note.name),
                                .args = std::move(note.args)});
    }
    // The game may still hold the id of a call.
    Post next(*replica_, *itinerary_);
    next.last_call_ = last_call_;
    next.answered_bytes_ = answered_bytes_;
    *this = std::move(next);
}

}  // namespace ambit::client
