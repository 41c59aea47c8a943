// The part of `Client` that joins a server, comes back to it, and ends.
#include <bit>

#include "client/client_impl.hpp"
#include "wire/text.hpp"

namespace ambit {
namespace {

Status check_length(std::string_view what, std::string_view bytes, std::size_t limit) {
    if (bytes.size() <= limit) return {};
    return Error{Errc::out_of_range, std::string(what) + " has " + std::to_string(bytes.size()) +
                                         " bytes; the limit is " + std::to_string(limit)};
}

}  // namespace

void Client::Impl::greet() {
    inbox = {};
    outbox = {};
    last_upload.reset();
    ack_owed = last_upload_answered = false;
    protocol::Request request{wire::bytes_of(config.payload), config.token};
    if (pass) request.resumption = {replica.player(), pass->ticket, post.interrupt()};
    request.ticket = itinerary.ticket();
    protocol::put_hello(outbox, schema, request);
}

Status Client::Impl::take_welcome(Bytes body) {
    const auto welcome = protocol::get_welcome(body, schema);
    if (!welcome) return welcome.error();
    const auto notes_taken = welcome->pass ? welcome->pass->notes_taken : std::nullopt;
    if (notes_taken) {
        if (!stream || welcome->player != replica.player() || !post.confirm(*notes_taken))
            return Error{Errc::malformed,
                         "the server resumed a session that was not this client's"};
        post.resume();
    } else if (stream) {
        post.stop(close_reason);
    }

    store::ClassLayout& players = layouts[welcome->client_classes[welcome->player_class].index];
    players.type = EntityType::player;
    const std::unique_ptr<Stream> lost =
        std::exchange(stream, std::make_unique<Stream>(*this, *welcome));
    if (lost) ++stats.reconnects;
    if (notes_taken && lost->controls && stream->controls)
        stream->controls->carry_on(*lost->controls);
    state = ClientState::connected;
    close_reason = {};
    pass = welcome->pass;
    itinerary.settle();
    replica.start(welcome->player, players, welcome->tick_rate);
    replica.events().add(notes_taken ? ClientEvent::Kind::resumed : ClientEvent::Kind::connected,
                         welcome->player, replica.player_layout());
    post.set_limits(welcome->limits);
    return {};
}

Time Client::Impl::patience() const {
    constexpr Time for_a_move = std::chrono::seconds(30);
    return std::max(config.reconnect_time, itinerary.is_moving() ? for_a_move : Time());
}

bool Client::Impl::would_reconnect(const Error& reason) const {
    if (!pass || patience() <= Time()) return false;
    if (state == ClientState::reconnecting && itinerary.is_detour(reason.code)) return true;
    // A server that has just restarted may be swamped.
    const bool busy = reason.code == Errc::full || reason.code == Errc::rate_limited;
    return reason.code == Errc::timed_out || reason.code == Errc::network ||
           reason.code == Errc::stopped || reason.code == Errc::moved ||
           (busy && state == ClientState::reconnecting);
}

void Client::Impl::disconnect(Error reason) {
    if (state == ClientState::closed) return;
    wants_connection = false;
    close_reason = std::move(reason);
    close_reason.message = wire::printable(close_reason.message, 1024);
    if (!would_reconnect(close_reason)) return close();
    if (std::exchange(state, ClientState::reconnecting) == ClientState::reconnecting) return;
    backoff = client::Backoff(std::bit_cast<std::array<std::uint64_t, 2>>(pass->ticket)[0]);
    if (itinerary.is_moving()) backoff.skip_first_wait();
    replica.clear();
    replica.known().forget_server();
    replica.events().add({.kind = ClientEvent::Kind::connection_lost,
                          .entity = replica.player(),
                          .error = close_reason},
                         replica.player_layout());
}

void Client::Impl::wait_to_reconnect(Time now) {
    if (backoff.has_failed_for(patience(), now)) return close();
    wants_connection = backoff.is_due(now);
    if (!wants_connection) return;
    itinerary.advance();
    greet();
}

void Client::Impl::close() {
    state = ClientState::closed;
    post.stop(close_reason);
    replica.clear();
    replica.events().add(ClientEvent::Kind::disconnected, replica.player(),
                         replica.player_layout());
}

Client::Client(Schema schema, ClientConfig config)
    : impl_(std::make_unique<Impl>(std::move(schema), std::move(config))) {
    Status fits = check_length("the payload", impl_->config.payload, payload_bytes_max);
    if (fits) fits = check_length("the token", impl_->config.token, token_bytes_max);
    if (fits) {
        impl_->greet();
    } else {
        disconnect(fits.error());
    }
}

Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

Status Client::set_token(std::string_view token) {
    Status fits = check_length("the token", token, token_bytes_max);
    if (!fits) return fits;
    Impl& self = *impl_;
    self.config.token = token;
    const bool hello_is_unsent = self.state != ClientState::connected && !self.outbox.empty();
    if (self.wants_connection && hello_is_unsent) self.greet();
    return {};
}

void Client::disconnect(Error reason) { impl_->disconnect(std::move(reason)); }
bool Client::wants_connection() const { return impl_->wants_connection; }
const Directions* Client::directions() const { return impl_->itinerary.directions(); }

}  // namespace ambit
