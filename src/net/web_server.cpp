#include "net/web_server.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "net/web_peer.hpp"

namespace ambit::net {
namespace {

constexpr std::uint32_t listener_tag = std::numeric_limits<std::uint32_t>::max();
/// One client's flood cannot keep `poll` from returning.
constexpr std::size_t read_bytes_per_poll_max = std::size_t{32} << 10U;
/// A turn is one request, one piece of a response, or one read from a stranger.
constexpr int turns_per_poll_max = 64;
constexpr std::size_t offered_bytes = std::size_t{1} << 20U;
constexpr std::size_t pong_bytes_max = std::size_t{64} << 10U;
/// Timers are found by looking at every peer, and so no more often than this.
constexpr Time timer_step = std::chrono::milliseconds(50);

std::string in_ms(Time time) {
    return std::to_string(std::chrono::ceil<std::chrono::milliseconds>(time).count()) + " ms";
}

}  // namespace

Result<std::unique_ptr<WebServer>> WebServer::create(TcpListener listener, SiteRules rules,
                                                     WebLimits limits, Site& site,
                                                     Proxies proxies) {
    if (const Status valid = rules.validate(); !valid) return valid.error();
    auto poller = Poller::of({});
    if (!poller) return poller.error();
    if (const Status watched = poller->watch(listener.descriptor(), listener_tag); !watched) {
        return watched.error();
    }
    auto context = WebConnection::make_context();
    if (!context) return context.error();
    return std::unique_ptr<WebServer>(new WebServer(std::move(listener), std::move(*poller),
                                                    std::move(*context), std::move(rules), limits,
                                                    site, std::move(proxies)));
}

WebServer::WebServer(TcpListener listener, Poller poller,
                     std::shared_ptr<WebConnection::Context> context, SiteRules rules,
                     WebLimits limits, Site& site, Proxies proxies)
    : listener_(std::move(listener)),
      poller_(std::move(poller)),
      context_(std::move(context)),
      rules_(std::move(rules)),
      limits_(limits),
      site_(&site),
      proxies_(std::move(proxies)),
      inbox_(read_bytes_per_poll_max) {}

WebServer::~WebServer() = default;

Time WebServer::deadline() const {
    return to_flush_.empty() && line_.empty() ? std::min(next_timer_, Poller::next_look())
                                              : Time::zero();
}

void WebServer::poll() {
    for (const std::uint32_t tag : poller_.ready(peers_.size() + 1)) {
        if (tag == listener_tag) {
            accept_waiting();
        } else if (Peer& peer = *peers_[tag]; peer.is_stranger()) {
            join_line(peer);
        } else {
            read(peer);
        }
    }
    flush();
    take_turns();
    run_timers();
    flush();
}

void WebServer::join_line(Peer& peer) {
    if (!std::exchange(peer.in_line, true)) line_.push_back(peer.id);
}

void WebServer::take_turns() {
    for (int turn = 0; turn < turns_per_poll_max && !line_.empty(); ++turn) {
        Peer& peer = *peers_[line_.front()];
        line_.pop_front();
        peer.in_line = false;
        if (peer.connection.was_opened()) read(peer);
        peer.connection.work();
        mark_for_flush(peer);
        flush();
    }
}

// Those who wait keep the listener readable, and the host would never sleep.
void WebServer::pause_accepting() {
    poller_.set_interest(listener_.descriptor(), listener_tag, Poller::Interest::nothing);
    accepting_ = false;
    set_timer(now() + timer_step);
}

void WebServer::read(Peer& peer) {
    mark_for_flush(peer);
    if (!peer.connection.wants_input()) return;
    const Result<Bytes> bytes = peer.socket.read(inbox_);
    if (!bytes) return peer.drop(bytes.error());
    peer.connection.read(*bytes);
    if (peer.connection.pong_bytes() > pong_bytes_max)
        peer.connection.close({Errc::rate_limited, "the client sends pings and reads no answers"});
}

const Requester& WebServer::requester(PeerId peer) const { return peers_[peer]->requester; }

void WebServer::set_message_limit(PeerId peer, std::size_t bytes) {
    peers_[peer]->connection.set_message_limit(bytes);
}

LinkState WebServer::link(PeerId peer) const {
    const WebConnection& connection = peers_[peer]->connection;
    const bool shut = connection.ending() || peers_[peer]->socket.is_backed_up() ||
                      peers_[peer]->interest != Poller::Interest::reading;
    const std::size_t room = shut ? 0 : std::min(offered_bytes, limits_.queue_bytes);
    return {.window_bytes = room, .reliable_bytes = room};
}

void WebServer::send(PeerId peer, Bytes message) {
    limit_queue(*peers_[peer], message.size());
    peers_[peer]->connection.send(message);
    peers_[peer]->was_sent_to = true;
    mark_for_flush(*peers_[peer]);
}

void WebServer::limit_queue(Peer& peer, std::size_t more_bytes) {
    if (peer.connection.unsent().size() + more_bytes <= limits_.queue_bytes) return;
    peer.connection.close({Errc::rate_limited, "more than " + std::to_string(limits_.queue_bytes) +
                                                   " bytes are waiting to be sent"});
}

void WebServer::close(PeerId peer, Error reason) {
    peers_[peer]->connection.close(std::move(reason));
    mark_for_flush(*peers_[peer]);
}

void WebServer::close_all(const Error& reason) {
    for (const auto& peer : peers_) {
        if (peer && peer->connection.was_opened()) close(peer->id, reason);
    }
}

void WebServer::finish_closing(Time deadline) {
    const auto is_leaving = [](const auto& peer) {
        return peer && peer->connection.was_opened() && peer->connection.ending();
    };
    flush();
    while (now() < deadline && std::ranges::any_of(peers_, is_leaving)) {
        // Nobody new is let in only to be cut off.
        pause_accepting();
        wait_until_readable(descriptor(), std::min(deadline, Poller::next_look()));
        poll();
    }
}

void WebServer::set_timer(Time deadline) { next_timer_ = std::min(next_timer_, deadline); }

void WebServer::run_timers() {
    const Time time = now();
    if (time < next_timer_) return;
    next_timer_ = never;
    if (!std::exchange(accepting_, true)) {
        poller_.set_interest(listener_.descriptor(), listener_tag, Poller::Interest::reading);
    }
    for (const auto& peer : peers_) {
        if (!peer) continue;
        if (std::min(peer->timer, peer->answer_due) <= time) run_timer(*peer, time);
        set_timer(std::max(std::min(peer->timer, peer->answer_due), time + timer_step));
    }
}

void WebServer::run_timer(Peer& peer, Time time) {
    WebConnection& connection = peer.connection;
    mark_for_flush(peer);
    if (peer.end_noticed) {
        peer.dropped = true;
    } else if (!connection.was_opened()) {
        // The wait for a turn is not the client's fault.
        if (peer.in_line) return;
        if (connection.is_idle() || !connection.wants_input()) {
            return peer.drop({Errc::timed_out, "the client has gone quiet"});
        }
        connection.refuse(HttpStatus::request_timeout,
                          "the request did not arrive within " + in_ms(limits_.request_timeout));
    } else if (peer.answer_due <= time) {
        connection.close(
            {Errc::timed_out, "a ping was not answered within " + in_ms(limits_.ping_timeout)});
    } else {
        connection.ping();
        peer.answer_due = std::min(peer.answer_due, time + limits_.ping_timeout);
        peer.timer = time + limits_.ping_interval;
    }
}

void WebServer::mark_for_flush(Peer& peer) {
    if (!std::exchange(peer.marked, true)) to_flush_.push_back(peer.id);
}

void WebServer::flush() {
    if (crew_.is_worth_waking_for(to_flush_.size())) write_on_threads();
    // By index, since an observer may mark more.
    for (std::size_t i = 0; i < to_flush_.size(); ++i) {  // NOLINT(modernize-loop-convert)
        flush(*peers_[to_flush_[i]]);
    }
    to_flush_.clear();
}

// What does not go now is tried again by `write`, which also deals with a failure.
void WebServer::write_on_threads() {
    crew_.run(to_flush_.size(), [this](std::uint32_t worker) {
        for (std::size_t i = worker; i < to_flush_.size(); i += crew_.size()) {
            Peer& peer = *peers_[to_flush_[i]];
            WebConnection& connection = peer.connection;
            if (!connection.was_opened() || connection.unsent().empty()) continue;
            const Result<std::size_t> taken = peer.socket.write(connection.unsent());
            if (taken) connection.mark_sent(*taken);
        }
    });
}

void WebServer::write(Peer& peer) {
    WebConnection& connection = peer.connection;
    if (connection.unsent().empty()) return;
    const Result<std::size_t> taken = peer.socket.write(connection.unsent());
    if (!taken) return peer.drop(taken.error());
    connection.mark_sent(*taken);
    if (*taken > 0 && !connection.was_opened() && !connection.ending()) {
        peer.wake_in(connection.wants_input() ? limits_.request_timeout : limits_.response_timeout);
    }
}

// Arranges for whatever the connection waits for.
void WebServer::watch(Peer& peer) {
    using enum Poller::Interest;
    const WebConnection& connection = peer.connection;
    const bool awaits_room = !connection.unsent().empty();
    const auto while_full = connection.wants_input() ? reading_and_writing : writing;
    const auto interest = awaits_room ? while_full : reading;
    if (std::exchange(peer.interest, interest) != interest) {
        poller_.set_interest(peer.socket.descriptor(), peer.id, interest);
    }
    if (connection.has_work()) join_line(peer);
    // Closing outright would answer anything still on its way with a reset, which can destroy the
    // last words before they are read.
    if (connection.ending() && !awaits_room && !std::exchange(peer.writing_ended, true)) {
        peer.socket.end_writing();
    }
}

void WebServer::flush(Peer& peer) {
    write(peer);
    watch(peer);
    const std::optional<Error>& reason = peer.connection.ending();
    if (reason && !std::exchange(peer.end_noticed, true)) {
        peer.answer_due = never;
        peer.wake_in(limits_.close_timeout);
        if (peer.connection.was_opened()) peer.observer->closed(peer.id, *reason);
    }
    peer.marked = false;
    if (peer.dropped) forget(peer);
}

void WebServer::forget(Peer& peer) {
    if (!peer.connection.was_opened()) --pending_count_;
    shares_.remove(peer.requester.group, peer.id);
    if (peer.in_line) std::erase(line_, peer.id);
    poller_.unwatch(peer.socket.descriptor());
    free_ids_.push_back(peer.id);
    peers_[peer.id].reset();
}

}  // namespace ambit::net
