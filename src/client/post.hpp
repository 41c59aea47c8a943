// The client's end of events and calls. What it sends is paced to the server's limits, and what it
// receives waits for the entities that it is about.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "base/token_bucket.hpp"
#include "client/itinerary.hpp"
#include "client/replica.hpp"
#include "protocol/calls.hpp"
#include "protocol/notes.hpp"

namespace ambit::client {

class Post {
public:
    /// Both must outlive this.
    Post(Replica& replica, Itinerary& itinerary) : replica_(&replica), itinerary_(&itinerary) {}

    const protocol::NoteLimits& limits() const { return limits_; }
    void set_limits(const protocol::NoteLimits& limits) { limits_ = limits; }

    /// An event, or a write to metadata.
    Status send(const protocol::Note& note);
    Result<CallId> call(protocol::Note note);
    /// `note` ends the call that it names by this client's id.
    Status reply(protocol::Note note);
    /// Sends what the pace allows. The datagrams are valid until the next call.
    void flush(protocol::Outbox& outbox, std::vector<Outgoing>& datagrams);

    /// These two are false if the bytes do not decode, or too many wait.
    bool receive(Bytes message);
    bool receive_datagram(Bytes datagram);
    /// Raises the events of the notes that have nothing more to wait for.
    void release();

    /// Ends the calls whose time is up.
    void advance(Time now);
    /// Roughly, the memory held for the server's calls, and for all that waits to be sent.
    std::size_t footprint() const;
    /// Of all the answers that were ever queued.
    std::uint64_t answered_bytes() const { return answered_bytes_; }
    /// The server has taken this many reliable notes in the session. False if it cannot have.
    bool confirm(std::uint64_t taken);
    /// The connection is lost. Gives how many reliable notes the game has had in the session; the
    /// server will send the others again.
    std::uint64_t interrupt();
    /// Call after `confirm` on a new connection, to send the unconfirmed ones again.
    void resume();
    /// The session is over: ends all calls, and reports and drops all that waits.
    void stop(const Error& reason);

private:
    struct Unsent {
        std::string note;
        bool paced, unreliable, is_reliable_event;
        /// Null unless it is a call.
        CallId call;
    };
    struct Held {
        std::vector<protocol::Wait> waits;
        protocol::Note note;
        std::size_t bytes = 0;
        Time deadline{};
    };

    Status enqueue(const protocol::Note& note, bool paced);
    std::optional<Held> read(protocol::BodyReader& in) const;
    bool is_ready(Held& held) const;
    void deliver(protocol::Note note);
    void fail_calls(Time until, const Error& reason);

    Replica* replica_;
    Itinerary* itinerary_;
    protocol::NoteLimits limits_;
    /// Counts from the first time that it was told, since a call may come before that.
    Time now_{};
    std::optional<Time> start_;
    std::uint64_t last_call_ = 0;
    protocol::Calls made_, received_;

    std::deque<Unsent> unsent_, unconfirmed_;
    std::size_t paced_unsent_ = 0, unconfirmed_bytes_ = 0;
    std::uint64_t confirmed_ = 0, answered_bytes_ = 0;
    TokenBucket pace_;
    std::vector<std::string> datagrams_;
    std::uint64_t last_datagram_ = 0;

    std::deque<Held> held_, held_unreliable_;
    std::size_t held_bytes_ = 0;
    protocol::NoteWindow window_;
    protocol::NoteTally taken_;
};

}  // namespace ambit::client
