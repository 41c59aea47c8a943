#pragma once

#include <optional>
#include <vector>

#include "ambit/client.hpp"
#include "client/backoff.hpp"
#include "client/clock.hpp"
#include "client/footprint.hpp"
#include "client/frame_reader.hpp"
#include "client/hand_overs.hpp"
#include "client/interpolation.hpp"
#include "client/post.hpp"
#include "client/prediction.hpp"
#include "client/replica.hpp"
#include "client/uploader.hpp"
#include "protocol/handshake.hpp"
#include "store/field_errors.hpp"

namespace ambit {

struct Client::Impl {
    /// What exists once the server has welcomed the client, for one connection.
    struct Stream {
        Stream(const Impl& client, const protocol::Welcome& welcome);

        std::uint32_t tick_rate;
        UpAxis up_axis;
        std::vector<const store::ClassLayout*> classes;
        client::FrameReader frames;
        /// Null unless the player has an input; and the second, until the game takes a step.
        std::unique_ptr<client::Controls> controls;
        std::unique_ptr<client::Prediction> prediction;
        client::Uploader uploader;
        client::Clock clock;
        client::HandOvers hand_overs;
    };

    /// A field of a streamed entity.
    struct Target {
        const client::Entity* entity;
        const store::FieldLayout* field;
    };

    Impl(Schema classes, ClientConfig settings);

    Result<Target> find(EntityId entity, FieldId field, store::Wanted wanted) const;
    Result<Target> find_writable(EntityId entity, FieldId field, store::Wanted wanted) const;
    /// As its owner.
    bool may_write(const Target& target) const;
    /// Because it has none.
    static bool may_offer(const Target& target);
    /// The client's own row, if it has written the field and may.
    std::optional<store::ConstRow> own_row(const Target& target) const;
    /// Null unless it has the field.
    const client::Prediction* prediction_of(const Target& target) const;
    Value newest_value(const Target& target) const;
    client::Moment render_moment() const;
    Value drawn_value(const Target& target, const client::Moment& moment) const;
    /// Whether this client's writes or prediction may be drawn in place of the entity's track.
    bool has_say_in(const client::Entity& entity) const;
    /// A reference to an entity that is not here reads null.
    Value resolved(const Value& value) const;
    std::vector<Value> resolved(std::vector<Value> values) const;
    Result<ItemId> edit(EntityId entity, FieldId field, store::ItemChange change, Values values);

    Result<store::Dictionary*> find_keys(EntityId entity, Meta kind);
    Result<store::Dictionary*> find_global_keys(Meta kind);
    /// A null value deletes. Gives whether the key was there.
    Result<bool> write_meta(const Result<store::Dictionary*>& keys, EntityId entity, Meta kind,
                            std::string_view key, const Data* value);
    Status ask_to_write(const store::Dictionary& keys, EntityId entity, Meta kind,
                        const protocol::Note& write);
    Status check_open() const;

    /// Queues the hello for a new connection.
    void greet();
    Status take_welcome(Bytes body);
    /// How long it tries to reconnect.
    Time patience() const;
    bool would_reconnect(const Error& reason) const;
    void disconnect(Error reason);
    /// Call while there is no connection.
    void wait_to_reconnect(Time now);
    void close();

    Status receive_datagram(Stream& current, Bytes bytes, Time now);
    Status receive_reliable(Bytes bytes);
    /// False if it does not decode.
    bool receive_message(const Stream& current, const protocol::Message& message);
    bool upload_due(const Stream& current, Time now) const;

    Schema schema;
    ClientConfig config;
    std::vector<store::ClassLayout> layouts;
    ClientState state = ClientState::connecting;
    Error close_reason;
    ClientStats stats;
    client::Replica replica;
    client::Itinerary itinerary;
    client::Post post;
    /// Stays empty.
    store::Dictionary no_keys;
    /// Of the latest connection that was welcomed, which may have been lost.
    std::unique_ptr<Stream> stream;
    /// Nothing unless the server lets clients come back.
    std::optional<protocol::ReturnPass> pass;
    client::Backoff backoff;
    client::Footprint footprint;
    bool wants_connection = true;
    Time last_received{};

    protocol::Inbox inbox;
    protocol::Outbox outbox;
    std::vector<Outgoing> outgoing;
    std::optional<Time> last_upload;
    bool ack_owed = false, last_upload_answered = false;
};

}  // namespace ambit
