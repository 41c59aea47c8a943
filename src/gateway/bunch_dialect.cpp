#include "gateway/bunch_dialect.hpp"

#include <algorithm>
#include <utility>

#include "ambit/client.hpp"
#include "wire/text.hpp"

namespace ambit::gateway {
namespace {

using bunch::Buffer;

Buffer frame_of(std::uint16_t kind, const Buffer& body) {
    Buffer frame;
    bunch::encode_frame({kind, body}, frame).check();
    return frame;
}

Buffer own_object_frame(ObjectId id) {
    Buffer body;
    bunch::BodyWriter out(body);
    out.put(id, 32);
    out.finish();
    return frame_of(bunch::kind_own_object, body);
}

Buffer table_frame(const Schema& schema) {
    Buffer body;
    bunch::encode_table(bunch::table_of(schema), body).check();
    return frame_of(bunch::kind_rep_schema, body);
}

Buffer auth_result_frame(const Data& claims) {
    using enum bunch::AuthResult;
    Buffer body{static_cast<std::uint8_t>(claims.is_null() ? guest : authenticated)};
    if (const Data subject = claims["sub"]; !subject.is_null()) {
        const std::string user(subject.as_text().value_or(subject.to_string()));
        body.insert(body.end(), user.begin(), user.end());
    }
    return frame_of(bunch::kind_auth_result, body);
}

/// The format has one place for a credential. It is a JSON Web Token if the server checks those,
/// and otherwise a payload for the game to check.
Status present(server::Peer& peer, Bytes token) {
    if (token.size() > token_bytes_max) {
        return Error{Errc::unauthorized,
                     "a token may have at most " + std::to_string(token_bytes_max) + " bytes"};
    }
    if (peer.realm().authenticate) return peer.ask_admission({.token = wire::text_of(token)});
    if (token.empty() || peer.realm().config.connection_queue)
        return peer.ask_admission({.payload = token});
    return Error{Errc::unauthorized, "the client sent a token, but the server admits only guests"};
}

}  // namespace

BunchDialect::BunchDialect(std::shared_ptr<Commons> commons, const Schema& schema)
    : commons_(std::move(commons)), sender_(*commons_, schema), intake_(*commons_, sender_) {}

Status BunchDialect::receive(server::Peer& peer, Channel channel, Bytes bytes) {
    if (channel != Channel::reliable) return {};
    for (;;) {
        std::optional<bunch::Envelope> frame;
        if (!take_frame(bytes, frame)) {
            if (peer.session() == nullptr) refusal_ = bunch::AuthRefusal::protocol_error;
            return Error{Errc::malformed, "a frame's length must be 2 bytes to 8 MiB"};
        }
        // A frame that is split across messages is discarded.
        if (!frame) return {};
        if (!std::exchange(has_asked_, true)) {
            if (Status admission = ask_admission(peer, *frame); !admission) return admission;
        }
        // While it waits in the connection queue it has nothing to write to.
        if (peer.session() != nullptr) take(peer, *frame);
    }
}

Status BunchDialect::ask_admission(server::Peer& peer, const bunch::Envelope& first) {
    sent_auth_ = first.kind == bunch::kind_auth;
    const Bytes token = sent_auth_ ? Bytes(first.body) : Bytes();
    Status admission = present(peer, token);
    if (!admission && admission.error().code == Errc::unauthorized) {
        refusal_ =
            token.empty() ? bunch::AuthRefusal::login_required : bunch::AuthRefusal::bad_token;
    }
    return admission;
}

void BunchDialect::welcome(server::Realm& realm, server::Session& session) {
    // The format has no way to tell a client that it has become an owner.
    session.owner.passed_over = true;
    if (sent_auth_) greeting_.push_back(auth_result_frame(session.pass->claims));
    greeting_.push_back(own_object_frame(commons_->ids.id_of(session.player())));
    greeting_.push_back(table_frame(realm.schema));
}

void BunchDialect::take(server::Peer& peer, const bunch::Envelope& frame) {
    server::Session& session = *peer.session();
    const Time now = peer.realm().now;
    if (frame.kind == bunch::kind_rep_delta) {
        session.note_heard(now);
        intake_.take(peer, frame.body);
    } else if (frame.kind == bunch::kind_rep_ack && decode_acks(frame.body, commons_->acks)) {
        session.note_heard(now);
        session.last_progress = now;
        for (const bunch::Ack& ack : commons_->acks)
            sender_.crossings().note_ack(ack.window.latest);
    }
}

void BunchDialect::look(server::Session& session, const server::TickContext& context,
                        server::Workspace& workspace) {
    session.look(context, workspace.interest);
}

void BunchDialect::write(server::Session& session, const server::TickContext& context,
                         server::Workspace& workspace) {
    sender_.note_changes(session.sight, context.tick);

    std::size_t room =
        std::min({session.tick_budget, session.link.window_bytes, session.link.reliable_bytes});
    // A client need not acknowledge. It is dropped only if its link stays shut and it stays silent.
    if (room > 0 || !sender_.owes_any()) session.last_progress = context.now;
    for (const Buffer& frame : std::exchange(greeting_, {})) {
        workspace.dispatch.send(session.connection, Channel::reliable, frame);
        session.stats.bytes_sent += frame.size();
        room -= std::min(room, frame.size());
    }
    sender_.send(session, room, context.tick, workspace.dispatch);
}

Buffer BunchDialect::farewell(const Error& reason) const {
    if (!refusal_ && reason.code != Errc::declined) return {};
    return frame_of(bunch::kind_auth_result,
                    {static_cast<std::uint8_t>(bunch::AuthResult::refused),
                     static_cast<std::uint8_t>(refusal_.value_or(bunch::AuthRefusal::bad_token))});
}

}  // namespace ambit::gateway
