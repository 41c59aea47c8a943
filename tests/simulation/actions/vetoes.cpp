// The game's veto hook allows, refuses and throws, and sometimes kicks, destroys or hands over
// before it answers. Exactly what it allowed is applied, and each veto is reported.
#include <algorithm>
#include <exception>
#include <map>
#include <set>

#include "simulation/actions/hand_overs.hpp"
#include "simulation/actions/uploads.hpp"
#include "simulation/feature.hpp"
#include "simulation/reading.hpp"

namespace ambit::simulation {
namespace {

class Vetoes final : public Feature {
public:
    void act(World& world) override {
        if (!world.plan.has_veto_hook || std::exchange(hooked_, true)) return;
        world.testbed.server.set_veto_hook([this, &world](const ProposedChange& change) {
            bool allowed = false;
            // The server would take a violation for a veto.
            try {
                allowed = judge(world, change);
            } catch (...) {
                failure_ = std::current_exception();
            }
            if (!allowed && world.random.chance(0.3)) throw std::runtime_error("a game's bug");
            return allowed;
        });
    }

    void absorb(World& world) override {
        if (failure_) std::rethrow_exception(failure_);
        check_reports(world);
        if (hooked_) {
            for (const auto& [id, entity] : world.model.entities) check_fields(world, id, entity);
        }
        allowed_.clear();
        vetoed_.clear();
        interrupted_.clear();
    }

    void heal(World& /*world*/) override { calm_ = true; }

private:
    bool judge(World& world, const ProposedChange& change) {
        const EntityId id = change.entity;
        if (interrupted_.contains(id)) return true;
        const Entity& entity = world.model.entities.at(id);
        const bool is_offer =
            !entity.state.owner &&
            world.model.rules_of(entity.class_id)[change.field.index].takes_offers;
        if ((entity.state.owner != change.player && !is_offer) || kicked_.contains(change.player)) {
            violate("veto", "the hook was asked about", id, "for", change.player,
                    "who is no owner");
        }
        Content& outcome = allowed_[id][change.field.index];
        outcome = read(world.testbed.server, id, change.field);
        // An offer's veto starts no epoch, so it may be of an earlier update, which stands.
        const bool may_interrupt = !calm_ && !(is_offer && vetoed_.contains(id));
        if (may_interrupt && world.random.chance(0.006) && interrupt(world, change)) return true;
        if (!calm_ && world.random.chance(0.015)) {
            vetoed_.insert(id);
            return false;
        }
        outcome = {store_all(change.values)};
        return true;
    }

    /// Whether the update that is being judged is now void.
    bool interrupt(World& world, const ProposedChange& change) {
        const EntityId id = change.entity;
        if (world.random.chance(0.15)) {
            const EntityId player = world.random.chance(0.7) ? change.player : world.any_player();
            if (!kick(world, player) || player != change.player) return false;
            void_update(world, id);
            return true;
        }
        const EntityId heir = world.any_player();
        const bool destroys = world.random.chance(0.4);
        if (world.model.entities.at(id).is_player || !world.testbed.server.exists(heir) ||
            (!destroys && !can_hand_over(world, id, heir))) {
            return false;
        }
        void_update(world, id);
        destroys ? world.destroy(id) : world.set_owner(id, heir);
        ++world.tally[destroys ? "destructions inside the hook" : "hand-overs inside the hook"];
        return true;
    }

    /// Earlier updates of this tick stand.
    void void_update(World& world, EntityId id) {
        Entity& entity = world.model.entities.at(id);
        absorb_writes(world, id, entity);
        absorb_edits(world, id, entity);
        allowed_.erase(id);
        vetoed_.erase(id);
        interrupted_.insert(id);
    }

    bool kick(World& world, EntityId player) {
        const auto peer = std::ranges::find(world.testbed.peers, player, &Peer::player);
        if (peer == world.testbed.peers.end() || world.is_watched(*peer) ||
            world.ended.contains(peer->connection)) {
            return false;
        }
        world.kick(*peer);
        kicked_.insert(player);
        ++world.tally["kicks inside the hook"];
        return true;
    }

    void check_reports(const World& world) const {
        std::set<EntityId> reported;
        for (const ServerEvent& event : world.testbed.events) {
            if (event.reason.code == Errc::vetoed) reported.insert(event.entity);
        }
        if (reported != vetoed_) {
            violate("veto", "the server reported", reported.size(), "of", vetoed_.size());
        }
    }

    void check_fields(const World& world, EntityId id, const Entity& entity) {
        const Server& server = world.testbed.server;
        if (!entity.state.owner || !server.exists(id)) return;
        const auto& allowed = allowed_[id];
        for (const FieldRule& rule : world.model.rules_of(entity.class_id)) {
            if (!rule.client_owned || rule.is_collection || rule.follows_parent(entity.state))
                continue;
            const Content& expected =
                allowed.contains(rule.index) ? allowed.at(rule.index) : entity.written[rule.index];
            const FieldId field{entity.class_id, rule.index};
            if (holds(server, id, field, expected)) continue;
            violate("veto", rule.info->name, "of", id, "is", describe(read(server, id, field)),
                    "and the hook left it at", describe(expected));
        }
    }

    bool hooked_ = false, calm_ = false;
    std::exception_ptr failure_;
    std::set<EntityId> kicked_;
    /// These three are of the present tick.
    std::map<EntityId, std::map<FieldIndex, Content>> allowed_;
    std::set<EntityId> vetoed_, interrupted_;
};

}  // namespace

std::unique_ptr<Feature> make_vetoes() { return std::make_unique<Vetoes>(); }

}  // namespace ambit::simulation
