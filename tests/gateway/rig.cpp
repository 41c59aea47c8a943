#include "gateway/rig.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace ambit::test {
namespace {

void apply_lists(const CollectionDelta& delta, std::vector<bunch::Entry>& held) {
    std::map<ItemId, bunch::Entry> items;
    for (const bunch::Entry& entry : held) items[entry.id] = entry;
    for (const ItemId id : delta.removed) EXPECT_EQ(items.erase(id), 1U);
    for (const bunch::Entry& entry : delta.added)
        EXPECT_TRUE(items.emplace(entry.id, entry).second);
    for (const bunch::Entry& entry : delta.changed) {
        EXPECT_FALSE(items.insert_or_assign(entry.id, entry).second);
    }
    held.clear();
    for (const auto& [id, entry] : items) held.push_back(entry);
}

}  // namespace

Buffer buffer_of(std::string_view text) { return {text.begin(), text.end()}; }

Buffer frame_of(std::uint16_t kind, Bytes body) {
    Buffer frame;
    bunch::encode_frame({kind, body}, frame).check();
    return frame;
}

void apply_changes(const Bunch& bunch, Object& object) {
    for (const auto& [field, value] : bunch.changes) {
        const auto* lists = std::get_if<CollectionDelta>(&value);
        if (lists == nullptr) {
            object[field] = value;
            continue;
        }
        if (bunch.header.is_full || !object.contains(field)) object[field] = CollectionDelta{};
        apply_lists(*lists, std::get<CollectionDelta>(object[field]).added);
    }
}

void Guest::take(Bytes message) {
    frames.emplace_back(message.begin(), message.end());
    bytes += message.size();
    std::optional<bunch::Envelope> frame;
    ASSERT_TRUE(take_frame(message, frame) && frame && message.empty());
    if (frame->kind == bunch::kind_own_object) {
        for (const std::uint8_t byte : frame->body) id = id << 8U | byte;
    }
    if (frame->kind != bunch::kind_rep_delta) return;
    const bunch::Receipt receipt = receiver.apply(*frame);
    if (is_old && receipt.outcome != bunch::Outcome::applied) return;
    ASSERT_EQ(receipt.outcome, bunch::Outcome::applied) << name_of(receipt.verdict.fault());
    apply_changes(bunches.emplace_back(receiver.bunch()), objects[receipt.object_id]);
}

Rig::Rig(const ServerConfig& config)
    : server(Server::create(schema, config).value()), gateway(server) {}

Guest& Rig::connect(std::optional<std::uint32_t> player_version,
                    std::optional<std::uint32_t> crate_version) {
    Guest& guest =
        guests.emplace_back(Guest{gateway.connect(now).value(),
                                  {bunch::WireSchema::of(schema, player, player_version).value(),
                                   bunch::WireSchema::of(schema, crate, crate_version).value()}});
    guest.is_old = player_version || crate_version;
    return guest;
}

Guest& Rig::join() {
    Guest& guest = connect();
    send(guest, frame_of(bunch::kind_auth));
    step();
    return guest;
}

void Rig::send(const Guest& guest, Bytes message) {
    server.receive(guest.connection, Channel::reliable, message, now);
}

Buffer Rig::draft(Guest& guest, std::uint32_t object, bool full, std::vector<Change> changes,
                  ClassId class_id) const {
    Buffer body;
    encode(guest.schemas[class_id.index],
           {{object, full, ++guest.last_token, 1}, std::move(changes)}, body)
        .check();
    return body;
}

void Rig::send_bunch(const Guest& guest, Bytes body) {
    send(guest, frame_of(bunch::kind_rep_delta, body));
}

void Rig::propose(Guest& guest, std::vector<Change> changes) {
    send_bunch(guest, draft(guest, guest.id, true, std::move(changes)));
}

void Rig::step(int ticks) {
    for (; ticks > 0; --ticks) {
        now += Time(1'000'000 / server.config().tick_rate);
        const Server::Output output = server.tick(now);
        for (Guest& guest : guests) {
            if (!guest.player) guest.player = server.player_of(guest.connection);
            guest.frames.clear();
            guest.bunches.clear();
            guest.bytes = 0;
        }
        for (const Outgoing& message : output.messages) {
            const auto guest = std::ranges::find(guests, message.connection, &Guest::connection);
            if (guest == guests.end()) {
                other_connections(message);
                continue;
            }
            EXPECT_EQ(message.channel, Channel::reliable);
            guest->take(message.bytes);
        }
        for (const Closing& closing : output.closings) {
            const auto guest = std::ranges::find(guests, closing.connection, &Guest::connection);
            ASSERT_NE(guest, guests.end()) << closing.reason.message;
            guest->closed = closing.reason;
        }
    }
}

EntityId Rig::spawn_crate(Vec3 at) {
    const EntityId entity = server.spawn(crate).value();
    server.set(entity, place, at).check();
    server.set(entity, serial, ++last_serial_).check();
    return entity;
}

std::uint32_t Rig::id_of(const Guest& guest, EntityId entity) const {
    const Payload wanted = server.get(entity, serial).value();
    for (const auto& [id, object] : guest.objects) {
        // A player has text in that field.
        if (object.at(serial.index) == wanted) return id;
    }
    return 0;
}

Buffer Rig::slot(std::int64_t count, std::string_view label, std::uint32_t maker) const {
    Buffer value;
    bunch::encode_record(schema.info(tag), {{count, buffer_of(label), std::int64_t{maker}}}, value)
        .check();
    return value;
}

std::vector<Error> Rig::refusals() {
    std::vector<Error> reasons;
    while (const auto event = server.next_event()) {
        if (event->kind == ServerEvent::Kind::update_refused) reasons.push_back(event->reason);
    }
    return reasons;
}

}  // namespace ambit::test
