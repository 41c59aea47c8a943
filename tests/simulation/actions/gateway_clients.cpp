// Clients that speak bunches come, go, look around and turn, on a link with no delay. A stock
// receiver must apply all that they get, and whenever nothing waits they hold their whole view.
#include <algorithm>
#include <list>
#include <map>

#include "ambit/gateway.hpp"
#include "simulation/bunch_replica.hpp"
#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

struct Guest {
    ConnectionId connection;
    EntityId player;
    BunchReplica replica;
    bunch::Token last_token = 0;
    std::uint64_t records_deferred = 0;
    bool is_waiting = false;
};

class GatewayClients final : public Feature {
public:
    /// They send here, so that the other features explain it along with the stream's uploads.
    void absorb(World& world) override {
        if (calm_) return;
        for (Guest& guest : guests_) {
            if (world.random.chance(0.2)) turn(world, guest);
            if (world.random.chance(0.05)) send(world, guest, guest.replica.ack_frame());
        }
        while (auto event = world.testbed.server.next_event()) {
            world.testbed.events.push_back(std::move(*event));
        }
    }

    void act(World& world) override {
        if (!gateway_) gateway_.emplace(world.testbed.server);
        if (!guests_.empty() && world.random.chance(0.01)) leave(world);
        if (guests_.size() < world.plan.bunch_clients && world.random.chance(0.1))
            join(world, *gateway_);
        for (const Guest& guest : guests_) {
            if (!world.random.chance(0.02)) continue;
            const std::uint32_t share = world.random.one_of({40U, 300U, 8000U, 8000U});
            set_budget(world, guest, share * world.plan.config.tick_rate);
        }
    }

    void check(World& world) override {
        for (Guest& guest : guests_) {
            for (const auto& [connection, packet] : world.testbed.other_messages) {
                if (connection == guest.connection) take(world, guest, packet.bytes);
            }
            const auto deferred = world.testbed.server.stats(guest.player).value().records_deferred;
            guest.is_waiting = std::exchange(guest.records_deferred, deferred) != deferred;
            if (!guest.is_waiting) check_view(world, guest);
        }
    }

    void heal(World& world) override {
        calm_ = true;
        for (const Guest& guest : guests_) {
            set_budget(world, guest, world.plan.config.client_bytes_per_second);
        }
    }

    std::optional<std::string> unsettled(World& world) override {
        if (world.testbed.other_messages.empty() &&
            std::ranges::none_of(guests_, &Guest::is_waiting)) {
            return std::nullopt;
        }
        return "the gateway has not gone quiet";
    }

private:
    static void send(World& world, const Guest& guest, Bytes frame) {
        world.testbed.server.receive(guest.connection, Channel::reliable, frame,
                                     world.testbed.now());
    }

    static void set_budget(World& world, const Guest& guest, std::uint32_t bytes_per_second) {
        require_success(world.testbed.server.set_budget(guest.player, bytes_per_second));
    }

    void join(World& world, Gateway& gateway) {
        Guest& guest = guests_.emplace_back(
            Guest{gateway.connect(world.testbed.now()).value(), {}, BunchReplica(world.model)});
        send(world, guest, frame_of(bunch::kind_auth, {}));
        Server& server = world.testbed.server;
        guest.player = world.plan.config.connection_queue ? server.accept(guest.connection).value()
                                                          : server.player_of(guest.connection);
        if (!guest.player) violate("gateway", "did not admit a guest");
        world.follow_player(guest.connection, guest.player);
        world.model.entities.at(guest.player).ownership_disabled = true;
    }

    void leave(World& world) {
        const Guest& guest = guests_.front();
        world.testbed.server.disconnect(guest.connection, {Errc::network, "the link was cut"});
        world.follow_player(guest.connection, guest.player);
        guests_.pop_front();
    }

    void turn(World& world, Guest& guest) {
        const auto own = objects_.find(guest.player);
        if (own == objects_.end() || !guest.replica.objects.contains(own->second)) return;
        const Schema& schema = world.plan.schema;
        const FieldId field =
            schema.find_field("player", world.random.one_of({"yaw", "aim"})).value();
        const auto code = world.random.between(0, (1 << schema.info(field).bits) - 1);
        const auto wire = bunch::WireSchema::of(schema, field.class_id).value();
        const bunch::Token base = guest.last_token++;
        auto draft = base == 0 ? bunch::Draft::full(wire, own->second, guest.last_token)
                               : bunch::Draft::delta(wire, own->second, guest.last_token, base);
        bunch::Buffer body;
        draft.integer(field.index, code).finish(body).check();
        // It gets no echo, so it believes itself until it is corrected.
        const Content turned = single(radians_of(code, schema.info(field)));
        guest.replica.objects.at(own->second).fields[field.index] = turned;
        world.model.entities.at(guest.player).epoch.writes[field.index].push_back(turned);
        send(world, guest, frame_of(bunch::kind_rep_delta, body));
        ++world.tally["bunches proposed"];
    }

    void take(World& world, Guest& guest, Bytes message) {
        std::optional<bunch::Envelope> frame;
        if (!take_frame(message, frame) || !frame || !message.empty()) {
            violate("gateway", "sent a message that is not one frame");
        }
        if (frame->kind != bunch::kind_rep_delta) return;
        const bunch::Bunch& applied = guest.replica.apply(*frame);
        const BunchReplica::Object& object = guest.replica.objects.at(applied.header.object_id);
        const EntityId id =
            entity_with_serial(std::get<std::int64_t>(object.fields.back().parts[0]));
        if (entities_.try_emplace(applied.header.object_id, id).first->second != id ||
            objects_.try_emplace(id, applied.header.object_id).first->second !=
                applied.header.object_id) {
            violate("gateway", "does not keep one object id for", id);
        }
        if (!std::ranges::binary_search(world.model.views.at(guest.player), id)) {
            violate("secrecy", guest.player, "got a bunch for", id, "which is not in view");
        }
        for (const bunch::Change& change : applied.changes) {
            check_field(world, guest, id, world.model.rules_of(object.class_id)[change.field]);
        }
        ++world.tally[applied.header.is_full ? "full bunches applied" : "delta bunches applied"];
    }

    void check_view(World& world, const Guest& guest) const {
        for (const EntityId id : world.model.views.at(guest.player)) {
            if (!objects_.contains(id) || !guest.replica.objects.contains(objects_.at(id))) {
                violate("gateway", "never sent", id, "to", guest.player);
            }
            for (const FieldRule& rule : world.model.rules_of(world.model.classes.at(id))) {
                check_field(world, guest, id, rule);
            }
        }
        ++world.tally["views held in bunches"];
    }

    void check_field(const World& world, const Guest& guest, EntityId id,
                     const FieldRule& rule) const {
        const Content& held = guest.replica.objects.at(objects_.at(id)).fields[rule.index];
        const Snapshot& state = world.model.entities.at(id).state;
        const auto is_held = [&](const Content* truth) {
            return agree(world, held.parts, truth->parts) &&
                   std::ranges::equal(held.items, truth->items, [&](auto& one, auto& other) {
                       return one.first == other.first && agree(world, one.second, other.second);
                   });
        };
        const Content& expected =
            rule.is_sent_to(guest.player, state) ? state.fields[rule.index] : rule.initial;
        if (is_held(&expected)) return;
        if (rule.condition == Condition::initial_only &&
            std::ranges::any_of(world.model.contents_in_view(world.testbed.server.last_tick(),
                                                             guest.player, id, rule.index),
                                is_held)) {
            return;
        }
        violate("gateway", "left", guest.player, "with", describe(held), "in", rule.info->name,
                "of", id, "and not", describe(expected));
    }

    bool agree(const World& world, const StoredValues& held, const StoredValues& truth) const {
        return std::ranges::equal(held, truth,
                                  [&](const StoredValue& one, const StoredValue& other) {
                                      const auto* target = std::get_if<EntityId>(&other);
                                      if (target == nullptr) return one == other;
                                      const ObjectId object = std::get<EntityId>(one).index;
                                      if (object == 0)
                                          return !world.model.entities.contains(*target);
                                      // No client may have been sent the target yet.
                                      if (!entities_.contains(object))
                                          return *target && !objects_.contains(*target);
                                      return entities_.at(object) == *target;
                                  });
    }

    std::optional<Gateway> gateway_;
    std::list<Guest> guests_;
    bool calm_ = false;
    /// As the serials have shown them.
    std::map<ObjectId, EntityId> entities_;
    std::map<EntityId, ObjectId> objects_;
};

}  // namespace

std::unique_ptr<Feature> make_gateway_clients() { return std::make_unique<GatewayClients>(); }

}  // namespace ambit::simulation
