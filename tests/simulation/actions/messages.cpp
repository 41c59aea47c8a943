// Events, calls and answers go both ways. Reliable ones arrive once and in order, unreliable ones
// at most once, and each finds the earlier changes of its entities applied. Every call ends once.
#include <algorithm>
#include <array>
#include <deque>
#include <map>

#include "simulation/actions/random_value.hpp"
#include "simulation/feature.hpp"
#include "simulation/reading.hpp"

namespace ambit::simulation {
namespace {

using std::chrono::milliseconds;

enum class Form : std::uint8_t { event, call, answer, rejection };

struct Message {
    Form form = Form::event;
    std::string name{};  ///< Or the reason for a rejection.
    /// An answer's value; else a list of a number of its own, the tick, and anything.
    Data content{};
    Delivery delivery = Delivery::reliable;
    CallId call{};     ///< As the caller knows it.
    EntityId about{};  ///< For those that stream it.
    Tick tick = 0;
    /// Its entity was destroyed, and the client may never have been sent that.
    bool is_optional = false;
};

struct Call {
    Time deadline{};
    bool has_ended = false;
};

/// One direction of one connection.
struct Lane {
    std::deque<Message> reliable;
    std::vector<Message> unreliable;
    std::map<CallId, Call> calls;  ///< The sender's.
    /// The calls that the receiver has yet to answer: its id for each, and the sender's.
    std::map<CallId, CallId> debts;
};

struct Link {
    Lane down, up;
};

/// What arrived, at either end.
struct Arrival {
    Message message;
    CallId call{};                ///< As the receiver knows it.
    std::optional<Errc> failure;  ///< Of a call that got no answer.
};

template <class Event>
std::optional<Arrival> arrival_of(const Event& event, const Error& error) {
    using Kind = typename Event::Kind;
    if (event.kind == Kind::remote_event || event.kind == Kind::call) {
        const Form form = event.kind == Kind::call ? Form::call : Form::event;
        return Arrival{{form, event.name, Data::list(event.args), event.delivery}, event.call, {}};
    }
    if (event.kind != Kind::call_result) return std::nullopt;
    if (event.value) return Arrival{{Form::answer, "", *event.value}, event.call, {}};
    if (error.code == Errc::rejected)
        return Arrival{{Form::rejection, error.message}, event.call, {}};
    return Arrival{{Form::answer}, event.call, error.code};
}

std::string summary_of(const Message& message) {
    constexpr std::array forms{"the event ", "the call ", "the answer ", "the rejection "};
    return forms.at(static_cast<std::size_t>(message.form)) + describe(message.content);
}

bool is_reply(const Message& message) {
    return message.form == Form::answer || message.form == Form::rejection;
}

bool fits(const Arrival& arrival, const Message& sent) {
    const Message& heard = arrival.message;
    return heard.form == sent.form && heard.name == sent.name &&
           is_reading_of(heard.content, sent.content) &&
           (!is_reply(sent) || arrival.call == sent.call);
}

/// A call that has timed out need not be delivered, nor its answer.
bool has_lapsed(const Message& message, const Lane& lane, const Lane& back) {
    if (message.form == Form::event) return message.is_optional;
    return (is_reply(message) ? back : lane).calls.at(message.call).has_ended;
}

/// A clock is read once a tick, so either end may be that much off.
Time slack(const World& world) { return world.testbed.duration_of(2); }

void end_call(World& world, const Peer& peer, const Arrival& arrival, Lane& own) {
    const auto found = own.calls.find(arrival.call);
    if (found == own.calls.end() || std::exchange(found->second.has_ended, true)) {
        violate("calls", "one with", peer.player, "ended twice, or was never made");
    }
    const Errc code = arrival.failure.value_or(Errc::rejected);
    const bool has_cause =
        !arrival.failure ||
        (code == Errc::timed_out && world.testbed.now() + slack(world) >= found->second.deadline) ||
        (code == Errc::closed && world.ended.contains(peer.connection));
    if (!has_cause) violate("calls", "one with", peer.player, "failed with", code, "for no cause");
    const bool is_answered = !arrival.failure && arrival.message.form == Form::answer;
    ++world.tally["calls: " + std::string(is_answered ? "answered" : name_of(code))];
}

/// Finds what was sent on `lane` among what was still on its way.
Message take(World& world, const Peer& peer, const Arrival& arrival, Lane& lane, const Lane& back) {
    const auto is_it = [&](const Message& sent) { return fits(arrival, sent); };
    if (const auto found = std::ranges::find_if(lane.unreliable, is_it);
        found != lane.unreliable.end()) {
        Message sent = std::move(*found);
        lane.unreliable.erase(found);
        ++world.tally["unreliable events"];
        return sent;
    }
    while (!lane.reliable.empty() && !is_it(lane.reliable.front()) &&
           has_lapsed(lane.reliable.front(), lane, back)) {
        lane.reliable.pop_front();
    }
    if (lane.reliable.empty() || !is_it(lane.reliable.front()) ||
        arrival.message.delivery != Delivery::reliable) {
        violate("messages", summary_of(arrival.message), "to or from", peer.player,
                "came in place of",
                lane.reliable.empty() ? "nothing" : summary_of(lane.reliable.front()));
    }
    Message sent = std::move(lane.reliable.front());
    lane.reliable.pop_front();
    return sent;
}

/// The message as it was sent; nothing for a call that ended without one.
std::optional<Message> receive(World& world, const Peer& peer, const Arrival& arrival, Lane& lane,
                               Lane& back) {
    std::optional<Message> sent;
    if (!arrival.failure) sent = take(world, peer, arrival, lane, back);
    if (is_reply(arrival.message)) end_call(world, peer, arrival, back);
    if (sent && sent->form == Form::call && !lane.debts.emplace(arrival.call, sent->call).second) {
        violate("id", "of a call was given out twice");
    }
    return sent;
}

bool is_as_of_or_after(const World& world, const Peer& peer, EntityId id, FieldId field,
                       Tick first) {
    const Model& model = world.model;
    const FieldRule& rule = model.rules_of(model.classes.at(id))[field.index];
    if (rule.condition == Condition::initial_only ||
        peer.client.tick_of(id, field).value() >= first) {
        return true;
    }
    return std::ranges::any_of(std::views::iota(first, model.next_tick()), [&](Tick tick) {
        return confirms(peer.client, id, field,
                        rule.content_for(peer.player, *model.snapshot_at(tick, id)));
    });
}

void require_changes_applied(const World& world, const Peer& peer, EntityId id, Tick first) {
    const Client& client = peer.client;
    if (!client.contains(id)) violate("order", peer.player, "got an event before its entity", id);
    for (const FieldId field : fields_of(client, id)) {
        if (is_as_of_or_after(world, peer, id, field, first)) continue;
        violate("order", peer.player, "got an event of tick", first, "before the change to",
                client.schema().info(field).name, "of", id);
    }
    const Metadata& metadata = world.model.metadata;
    for (const auto& [key, history] : entries_of(metadata.histories, id, Meta::stream_synced)) {
        if (metadata.first_tick_with(key, client.meta(id, key.kind, key.name).value(), first,
                                     world.model.last_tick(), [](Tick /*tick*/) { return true; })) {
            continue;
        }
        violate("order", peer.player, "got an event of tick", first, "before the change to", key);
    }
}

void check_entities_on_client(World& world, const Peer& peer, const Message& sent,
                              const Data& heard) {
    if (is_reply(sent) || !world.is_playing(peer)) return;
    std::vector<EntityId> entities = entities_in(sent.content);
    const std::vector<EntityId> resolved = entities_in(heard);
    if (sent.about) entities.push_back(sent.about);
    for (const EntityId id : entities) {
        if (!world.model.has_seen_since(sent.tick, peer.player, id)) continue;
        require_changes_applied(world, peer, id, sent.tick);
        if (id != sent.about && std::ranges::count(resolved, id) == 0) {
            violate("order", peer.player, "read null for", id, "which it streams");
        }
        ++world.tally["events that found their entities"];
    }
}

/// The veto hook may have destroyed an entity while the clients' bytes were taken in.
void check_entities_on_server(const World& world, const Peer& peer, const Message& sent,
                              const Data& heard) {
    const Model& model = world.model;
    const Snapshot* sender = model.snapshot_at(model.last_tick(), peer.player);
    const MatchId match = sender == nullptr ? MatchId{} : sender->match;
    const std::vector<EntityId> resolved = entities_in(heard);
    for (const EntityId id : entities_in(sent.content)) {
        const Snapshot* then = model.snapshot_at(model.last_tick(), id);
        const bool was_there = then != nullptr && then->match == match;
        const bool is_resolved = std::ranges::count(resolved, id) > 0;
        if (is_resolved ? was_there : !was_there || !model.entities.contains(id)) continue;
        violate("isolation", "the server read", id, "from", peer.player,
                is_resolved ? "across matches" : "as null");
    }
}

class Messages final : public Feature {
public:
    void absorb(World& world) override { hear_clients(world); }

    void act(World& world) override {
        for (auto left = world.random.below(3); left > 0; --left) emit_from_server(world);
        for (Peer& peer : world.testbed.peers) {
            if (world.ended.contains(peer.connection)) continue;
            Link& link = links_[peer.connection];
            if (world.is_playing(peer) && world.random.chance(0.01)) call_client(world, peer, link);
            if (!world.is_lively(peer)) continue;
            if (world.random.chance(0.04)) send_from_client(world, peer, link.up);
            if (const auto reply = repay(world, world.testbed.server, link.up)) {
                outbox_.push_back({*reply, {peer.player}});
            }
            if (const auto reply = repay(world, peer.client, link.down)) {
                link.up.reliable.push_back(*reply);
            }
        }
    }

    void seal(World& world) override {
        for (auto& [message, players, excused] : outbox_) {
            const EntityId id = message.about;
            if (!id || world.model.entities.contains(id)) continue;
            players = streamers_of(world, id);
            for (const Peer& peer : world.testbed.peers) {
                if (!players.contains(peer.player)) continue;
                const auto label = peer.client.tick_of(id);
                if (label && world.model.has_seen_since(*label, peer.player, id)) {
                    ++world.tally["events about the destroyed"];
                } else {
                    excused.insert(peer.player);
                }
            }
        }
    }

    void check(World& world) override {
        hear_clients(world);
        events_read_ = 0;
        post(world);
        for (const Peer& peer : world.testbed.peers) {
            Link& link = links_[peer.connection];
            for (const ClientEvent& event : peer.events) {
                const auto arrival = arrival_of(event, event.error);
                if (!arrival) continue;
                if (const auto sent = receive(world, peer, *arrival, link.down, link.up)) {
                    check_entities_on_client(world, peer, *sent, arrival->message.content);
                }
            }
            require_no_overdue_call(world, peer, link.down);
            require_no_overdue_call(world, peer, link.up);
        }
    }

    std::optional<std::string> unsettled(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            const Link& link = links_[peer.connection];
            if (is_busy(link.down, link.up)) return "a message to a client is still due";
            if (is_busy(link.up, link.down)) return "a message from a client is still due";
        }
        return std::nullopt;
    }

private:
    struct Posting {
        Message message;
        std::set<EntityId> players;
        std::set<EntityId> excused{};  ///< For whom it is optional.
    };

    static bool is_busy(const Lane& lane, const Lane& back) {
        return !std::ranges::all_of(lane.reliable, [&](const Message& message) {
            return has_lapsed(message, lane, back);
        }) || !std::ranges::all_of(std::views::values(lane.calls), &Call::has_ended);
    }

    static std::set<EntityId> streamers_of(const World& world, EntityId id) {
        std::set<EntityId> players;
        for (const auto& [player, seen] : world.model.views) {
            if (std::ranges::binary_search(seen, id)) players.insert(player);
        }
        return players;
    }

    static Time any_timeout(World& world) {
        return milliseconds(world.random.one_of({150, 600, 1500}));
    }

    Message compose(World& world, Form form, EntityId subject = {}) {
        const Tick tick = world.model.next_tick();
        const bool is_reliable = form == Form::call || world.random.chance(0.7);
        return {.form = form,
                .name = world.random.one_of({"ping", "chat:größe"}),
                .content = Data::list(
                    {++composed_, tick, subject, random_data(world.random, world.model)}),
                .delivery = is_reliable ? Delivery::reliable : Delivery::unreliable,
                .tick = tick};
    }

    void emit_from_server(World& world) {
        Server& server = world.testbed.server;
        const EntityId subject = world.any_seen([](const Entity& /*entity*/) { return true; });
        if (!subject) return;
        Posting posting{compose(world, Form::event, subject), {}};
        Message& message = posting.message;
        // An event is of most use just after a change, and that is when it may overtake it.
        if (world.random.chance(0.3))
            world.set_meta({subject, Meta::stream_synced, "b"}, composed_);
        const Args args = message.content.items();
        const auto choice = world.random.below(10);
        if (choice < 4) {
            message.about = world.any_entity();
            require_success(
                server.emit_streaming(message.about, message.name, args, message.delivery));
            if (choice == 0 && world.random.chance(0.3) &&
                !world.model.entities.at(message.about).is_player &&
                !world.model.entities.at(message.about).is_bound) {
                world.destroy(message.about);
            }
        } else if (choice < 5) {
            require_success(server.emit_all(message.name, args, message.delivery));
            for (const auto& [player, seen] : world.model.views) posting.players.insert(player);
        } else if (choice < 8) {
            // Some have left, and one is there twice.
            std::vector<EntityId> players{world.any_player(), world.any_player()};
            players.push_back(players.front());
            if (!departed_.empty()) players.push_back(world.random.pick(departed_));
            require_success(server.emit_to(players, message.name, args, message.delivery));
            posting.players = {players.begin(), players.end()};
        } else {
            const EntityId player = world.any_player();
            const Status sent = server.emit(player, message.name, args, message.delivery);
            if (find_peer(world, player) == nullptr) {
                return require_failure(sent, Errc::not_allowed, "an event for a gateway client");
            }
            require_success(sent);
            posting.players = {player};
        }
        outbox_.push_back(std::move(posting));
    }

    static void note_call(const World& world, Lane& lane, const Message& message, Time timeout) {
        if (!lane.calls.emplace(message.call, Call{world.testbed.now() + timeout}).second) {
            violate("id", "of a call was given out twice");
        }
    }

    void call_client(World& world, const Peer& peer, Link& link) {
        Message message = compose(world, Form::call, peer.player);
        const Time timeout = any_timeout(world);
        message.call =
            world.testbed.server.call(peer.player, message.name, message.content.items(), timeout)
                .value();
        note_call(world, link.down, message, timeout);
        outbox_.push_back({message, {peer.player}});
    }

    /// Also while it is still connecting.
    void send_from_client(World& world, Peer& peer, Lane& lane) {
        Message message = compose(world, world.random.chance(0.4) ? Form::call : Form::event);
        const Args args = message.content.items();
        if (message.form == Form::call) {
            const Time timeout = any_timeout(world);
            message.call = peer.client.call(message.name, args, timeout).value();
            note_call(world, lane, message, timeout);
        } else {
            require_success(peer.client.emit(message.name, args, message.delivery));
        }
        if (message.delivery == Delivery::reliable) {
            lane.reliable.push_back(message);
        } else {
            lane.unreliable.push_back(message);
        }
    }

    /// Sooner or later `end` replies to a call that came on `lane`.
    template <class End>
    static std::optional<Message> repay(World& world, End& end, Lane& lane) {
        if (lane.debts.empty() || !world.random.chance(0.2)) return std::nullopt;
        const auto [own_id, callers_id] = std::pair(world.random.pick(lane.debts));
        lane.debts.erase(own_id);
        Message reply{.form = Form::rejection, .name = "not now", .call = callers_id};
        if (world.random.chance(0.7)) {
            reply = {.form = Form::answer,
                     .content = random_data(world.random, world.model),
                     .call = callers_id};
        }
        const Status sent = reply.form == Form::answer ? end.answer(own_id, reply.content)
                                                       : end.reject(own_id, reply.name);
        require_failure(end.answer(own_id), Errc::unknown_id, "a second answer");
        if (sent) return reply;
        if (world.testbed.now() + slack(world) < lane.calls.at(callers_id).deadline) {
            violate("calls", "an answer in good time failed:", sent.error().message);
        }
        return std::nullopt;
    }

    static const Peer* find_peer(const World& world, EntityId player) {
        const auto found = std::ranges::find(world.testbed.peers, player, &Peer::player);
        return found == world.testbed.peers.end() ? nullptr : &*found;
    }

    void hear_clients(World& world) {
        const std::vector<ServerEvent>& events = world.testbed.events;
        for (; events_read_ < events.size(); ++events_read_) {
            const ServerEvent& event = events[events_read_];
            if (event.kind == ServerEvent::Kind::player_disconnect)
                departed_.push_back(event.player);
            if (event.kind == ServerEvent::Kind::message_refused) {
                violate("honesty", event.player, "was refused", event.name, event.reason.message);
            }
            const auto arrival = arrival_of(event, event.reason);
            if (!arrival) continue;
            const Peer* peer = find_peer(world, event.player);
            if (peer == nullptr) violate("messages", "came from", event.player, "who is no client");
            Link& link = links_[peer->connection];
            if (const auto sent = receive(world, *peer, *arrival, link.up, link.down)) {
                check_entities_on_server(world, *peer, *sent, arrival->message.content);
            }
        }
    }

    /// Who streams an entity is decided as the tick ends.
    void post(World& world) {
        for (auto& [message, players, excused] : std::exchange(outbox_, {})) {
            if (world.model.entities.contains(message.about))
                players = streamers_of(world, message.about);
            for (const Peer& peer : world.testbed.peers) {
                if (!players.contains(peer.player)) continue;
                Lane& lane = links_[peer.connection].down;
                message.is_optional = excused.contains(peer.player);
                if (message.delivery == Delivery::reliable) {
                    lane.reliable.push_back(message);
                } else {
                    lane.unreliable.push_back(message);
                }
            }
        }
    }

    static void require_no_overdue_call(const World& world, const Peer& peer, const Lane& lane) {
        const bool is_closed = peer.client.state() == ClientState::closed;
        for (const auto& [id, call] : lane.calls) {
            if (call.has_ended) continue;
            if (is_closed || world.testbed.now() > call.deadline + slack(world)) {
                violate("calls", "one with", peer.player, "outlived its",
                        is_closed ? "connection" : "time-out");
            }
        }
    }

    std::map<ConnectionId, Link> links_;
    std::vector<Posting> outbox_;  ///< What the server has been given in this tick.
    std::vector<EntityId> departed_;
    std::size_t events_read_ = 0;
    std::int64_t composed_ = 0;
};

}  // namespace

std::unique_ptr<Feature> make_messages() { return std::make_unique<Messages>(); }

}  // namespace ambit::simulation
