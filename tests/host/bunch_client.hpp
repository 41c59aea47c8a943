// A client that speaks bunches over WebSocket, made of the public bunch session.
#pragma once

#include <gtest/gtest.h>

#include <map>

#include "ambit/bunch_session.hpp"
#include "net/web_client.hpp"

namespace ambit::test {

class BunchClient {
public:
    BunchClient(const Schema& schema, std::uint16_t port, const std::string& token = "")
        : web(port), schemas_(wire_schemas(schema)), receiver_(schemas_) {
        send(bunch::kind_auth, bunch::Buffer(token.begin(), token.end()));
    }

    void poll() {
        web.poll();
        const auto messages = std::exchange(web.messages, {});
        for (Bytes message : messages) {
            std::optional<bunch::Envelope> frame;
            ASSERT_TRUE(bunch::take_frame(message, frame) && frame && message.empty());
            take(*frame);
        }
        if (messages.empty()) return;
        bunch::Buffer acks;
        receiver_.ack_body(acks).check();
        send(bunch::kind_rep_ack, acks);
    }

    /// Proposes a value for a field of the client's own player.
    void propose(FieldId field, bunch::Payload value) {
        bunch::Buffer body;
        bunch::Draft::full(schemas_[field.class_id.index], own_object, ++token_)
            .set(field.index, std::move(value))
            .finish(body)
            .check();
        send(bunch::kind_rep_delta, body);
    }

    /// Whether any object has this value in a field with this number.
    bool sees(FieldId field, const bunch::Payload& value) const {
        for (const auto& [id, fields] : objects) {
            if (fields.contains(field.index) && fields.at(field.index) == value) return true;
        }
        return false;
    }
    bool has_joined() const { return objects.contains(own_object); }

    WebClient web;
    bunch::Buffer auth_result;
    std::uint32_t own_object = 0;
    std::map<std::uint32_t, std::map<std::uint32_t, bunch::Payload>> objects;
    std::size_t bunches = 0;

private:
    static std::vector<bunch::WireSchema> wire_schemas(const Schema& schema) {
        std::vector<bunch::WireSchema> schemas;
        for (const bunch::TableEntry& entry : bunch::table_of(schema)) {
            schemas.push_back(
                *bunch::WireSchema::of(schema, {static_cast<std::uint16_t>(entry.class_id)}));
        }
        return schemas;
    }

    void send(std::uint16_t kind, Bytes body) {
        bunch::Buffer frame;
        bunch::encode_frame({kind, body}, frame).check();
        web.send(frame);
    }

    void take(const bunch::Envelope& frame) {
        if (frame.kind == bunch::kind_auth_result) {
            auth_result.assign(frame.body.begin(), frame.body.end());
        } else if (frame.kind == bunch::kind_own_object) {
            for (const std::uint8_t byte : frame.body) own_object = (own_object << 8U) | byte;
        } else if (frame.kind == bunch::kind_rep_delta) {
            const bunch::Receipt receipt = receiver_.apply(frame);
            ASSERT_EQ(receipt.outcome, bunch::Outcome::applied);
            ++bunches;
            for (const bunch::Change& change : receiver_.bunch().changes) {
                objects[receipt.object_id][change.field] = change.value;
            }
        }
    }

    std::vector<bunch::WireSchema> schemas_;
    bunch::Receiver receiver_;
    bunch::Token token_ = 0;
};

}  // namespace ambit::test
