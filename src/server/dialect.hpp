// The seam between the server's rules and a wire format. Each connection has a dialect, which turns
// its bytes into calls on a `Peer`, and its session's sight into bytes.
#pragma once

#include <cstdint>
#include <vector>

#include "protocol/handshake.hpp"
#include "protocol/notes.hpp"
#include "protocol/proposal.hpp"
#include "server/limits.hpp"
#include "server/realm.hpp"
#include "server/session.hpp"
#include "server/workspace.hpp"

namespace ambit::server {

enum class Verdict : std::uint8_t {
    applied,
    /// Applied but for some fields. Like a refusal of its owner, it has started a new epoch.
    partly_vetoed,
    refused,
    /// For an entity that is gone, or from an older epoch. Nobody is to blame.
    stale,
};

/// What a connection may do while its bytes are being received.
class Peer {
public:
    virtual ~Peer() = default;

    virtual Realm& realm() = 0;
    /// Null until it is admitted.
    virtual Session* session() = 0;
    /// Admits the connection, now or when the game accepts it. Call it once. Fails with `full`,
    /// or as the authenticator does.
    virtual Status ask_admission(const protocol::Request& request) = 0;
    /// Passes on an event, a call, an answer or a write to metadata, and reports a refusal.
    virtual void deliver(protocol::Note note) = 0;
    /// Passes the proposal to the validator, which also counts and reports a refusal.
    virtual Verdict submit(const protocol::Proposal& proposal) = 0;
    /// The same report for an update that could not be made into a proposal. `entity` may be null.
    virtual void refuse(EntityId entity, Error reason) = 0;
};

class Dialect {
public:
    virtual ~Dialect() = default;

    /// A failure closes the connection, for that reason.
    virtual Status receive(Peer& peer, Channel channel, Bytes bytes) = 0;
    /// The connection has been given this session, whose view is empty.
    virtual void welcome(Realm& realm, Session& session) = 0;
    /// These two are called once a tick after admission, in this order. The first must call
    /// `Session::look`. Another session's `write` may come between them, so that its memory has
    /// time to arrive.
    virtual void look(Session& session, const TickContext& context, Workspace& workspace) = 0;
    /// It may send through `workspace.dispatch`, within the session's budget and link.
    virtual void write(Session& session, const TickContext& context, Workspace& workspace) = 0;

    /// True if `write` changes anything that other connections use, and so cannot run beside them.
    virtual bool shares_state() const { return false; }
    /// These ask for the memory that `look` will need: first what the dialect points to, and then
    /// what that does.
    virtual void prefetch() const {}
    virtual void prefetch_further() const {}
    /// And after `look`, for what `write` will.
    virtual void prefetch_records(const DeltaSheets& /*sheets*/) const {}
    virtual Time admission_deadline() const { return handshake_time_max; }
    /// A last reliable message for a connection that the server is closing; usually none.
    virtual std::vector<std::uint8_t> farewell(const Error& /*reason*/) const { return {}; }
};

}  // namespace ambit::server
