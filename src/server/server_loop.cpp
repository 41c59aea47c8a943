// The part of `Server` that a host calls: creation, connections and the tick.
#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "server/server_impl.hpp"

namespace ambit {

Server::Impl::Impl(Schema schema, ServerConfig config, ClassId player_class)
    : realm(std::move(schema), std::move(config), player_class),
      sessions(realm),
      migration(realm.world, realm.owners),
      any_class_migrates(std::ranges::count(realm.schema.classes(), Ownership::nearest,
                                            &ClassInfo::ownership) != 0),
      workspaces(1) {
    apply_config();
}

void Server::Impl::apply_config() {
    const ServerConfig& config = realm.config;
    const std::array type_caps{config.max_streaming_players, config.max_streaming_vehicles,
                               config.max_streaming_peds, config.max_streaming_objects};
    rules = {.margin = realm.world.plane().length(config.streaming_margin),
             .cap = config.max_streamed_entities,
             .slots_max = protocol::slots_max};
    for (std::size_t type = 0; type < type_caps.size(); ++type) {
        rules.type_caps[type] = type_caps[type].value_or(interest::Rules::uncapped);
        rules.has_type_caps = rules.has_type_caps || type_caps[type];
    }
    const auto in_ticks = [&](std::uint32_t milliseconds) {
        return std::max(1U, milliseconds * config.tick_rate / 1000);
    };
    search_interval = in_ticks(config.streaming_interval_ms);
    migration_interval = in_ticks(config.migration_interval_ms);
    colshape_interval = in_ticks(config.colshape_interval_ms);
    realm.world.set_usual_distance(config.streaming_distance);
    for (const auto& session : sessions.all()) session->owner.view.unsettle();
}

void Server::Impl::run_passes(Tick tick) {
    if (any_class_migrates && (migration.pass_wanted() || tick % migration_interval == 0)) {
        migration.run(owners, realm.world.plane().length(realm.config.migration_distance),
                      realm.now);
    }
    end_stage(server::TickStage::migration);
    if (tick % colshape_interval == 0) realm.colshapes.check();
    end_stage(server::TickStage::colshapes);
}

void Server::Impl::collect_changes(Server& server) {
    std::erase_if(realm.sources, [](const auto& source) { return source.expired(); });
    realm.each_source([&](ChangeSource& source) { source.collect(server, failures); });
    for (ServerEvent& failure : failures) realm.events.push(std::move(failure));
    failures.clear();
}

void Server::Impl::order_turns() {
    constexpr Tick ticks_per_ordering = 64;
    if (turns_roster == sessions.roster() && realm.last_tick % ticks_per_ordering != 0) return;
    turns_roster = sessions.roster();
    turns.clear();
    lone_turns.clear();
    for (const auto& session : sessions.all()) {
        if (session->is_away()) continue;
        (session->dialect->shares_state() ? lone_turns : turns)
            .push_back({realm.grid.locality(realm.world.places()[session->player().index]),
                        session.get(), session->dialect});
    }
    std::ranges::sort(turns, [](const Turn& a, const Turn& b) {
        return a.rank != b.rank ? a.rank < b.rank : a.session->player() < b.session->player();
    });
    owners.clear();
    for (const std::vector<Turn>* some : {&turns, &lone_turns}) {
        for (const Turn& turn : *some) owners.push_back(&turn.session->owner);
    }
}

template <class Work>
void Server::Impl::on_all_workers(const Work& work) {
    if (executor.workers == 1) return work(0);
    executor.run(std::cref(work));
}

void Server::Impl::commit() {
    realm.world.begin_commit(realm.last_tick);
    const std::span<const store::EntityIndex> changed = realm.world.store().changed();
    sheets.begin_tick(realm.last_tick, changed);
    workspaces.resize(executor.workers);
    on_all_workers([&](std::uint32_t worker) {
        server::RecordBatch& records = workspaces[worker].records;
        records.begin_tick(realm.faces, sheets, realm.last_tick);
        // A few at a time, so that they are encoded while they are at hand.
        constexpr std::size_t step = 128;
        const std::size_t end = changed.size() * (worker + 1) / workspaces.size();
        for (std::size_t i = changed.size() * worker / workspaces.size(); i < end; i += step) {
            const auto some = changed.subspan(i, std::min(step, end - i));
            realm.world.finish_commit(some);
            sheets.fill(some, realm.faces, records.cache());
        }
    });
}

void Server::Impl::finish_turn(const Turn& turn, const server::TickContext& context,
                               server::Workspace& workspace) {
    turn.dialect->write(*turn.session, context, workspace);
    interest::View& view = turn.session->owner.view;
    for (const interest::Transition& change : view.take_transitions())
        workspace.transitions.emplace_back(turn.session->player(), change);
    view.end_tick();
}

void Server::Impl::take_turn(const Turn& turn, const server::TickContext& context,
                             std::uint32_t worker) {
    server::Workspace& workspace = workspaces[worker];
    if (probe != nullptr) probe->begin_turn(*turn.session);
    turn.dialect->look(*turn.session, context, workspace);
    finish_turn(turn, context, workspace);
    if (probe != nullptr) probe->end_turn(*turn.session, workspace, worker);
}

void Server::Impl::take_turns(const server::TickContext& context, std::uint32_t worker) {
    server::Workspace& workspace = workspaces[worker];
    workspace.dispatch.clear();
    const std::size_t end = turns.size() * (worker + 1) / workspaces.size();
    const std::size_t first = turns.size() * worker / workspaces.size();
    // A few sessions stay in the processor's cache, and a probe times each turn whole.
    constexpr std::size_t cached_sessions_max = 100;
    if (turns.size() <= cached_sessions_max || probe != nullptr) {
        for (const Turn& turn : std::span(turns).subspan(first, end - first))
            take_turn(turn, context, worker);
        return;
    }
    for (std::size_t i = first; i <= end; ++i) {
        if (i + 3 < end) {
            prefetch(std::span(turns[i + 3].session, 1));
            prefetch_lines(turns[i + 3].dialect, sizeof(server::StreamDialect));
        }
        if (i + 2 < end) turns[i + 2].dialect->prefetch();
        if (i + 1 < end) turns[i + 1].dialect->prefetch_further();
        if (i < end) {
            turns[i].dialect->look(*turns[i].session, context, workspace);
            turns[i].dialect->prefetch_records(sheets);
        }
        if (i > first) finish_turn(turns[i - 1], context, workspace);
    }
}

Result<Server> Server::create(Schema schema, ServerConfig config) {
    if (const Status valid = validate(config); !valid) return valid.error();
    const auto player_class = schema.find_class(config.player_class);
    if (!player_class)
        return Error{Errc::bad_config, "playerClass: " + player_class.error().message};

    const store::ClassLayout player(schema, *player_class);
    const store::FieldLayout* position = player.position();
    if (position == nullptr) {
        return Error{Errc::bad_config,
                     "playerClass: class " + player.info->name + " has no position"};
    }
    if (player.is_virtual)
        return Error{Errc::bad_config,
                     "playerClass: class " + player.info->name + " is one of virtual entities"};
    std::vector<store::Word> row = player.initial_row;
    if (write_value(*position, {row.data(), nullptr}, config.spawn) == store::Written::refused) {
        return Error{Errc::bad_config,
                     explain_refusal("spawnX, spawnY, spawnZ", *position, config.spawn).message};
    }
    return Server(std::make_unique<Impl>(std::move(schema), std::move(config), *player_class));
}

Server::Server(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Server::Server(Server&&) noexcept = default;
Server& Server::operator=(Server&&) noexcept = default;
Server::~Server() = default;

const Schema& Server::schema() const { return impl_->realm.schema; }
const ServerConfig& Server::config() const { return impl_->realm.config; }
Tick Server::last_tick() const { return impl_->realm.last_tick; }
std::optional<ServerEvent> Server::next_event() { return impl_->realm.events.next(); }

Status Server::reconfigure(const ServerConfig& config) {
    if (Status valid = validate(config); !valid) return valid;
    ServerConfig allowed = impl_->realm.config;
    const auto take = [&](auto... settings) { ((allowed.*settings = config.*settings), ...); };
    using C = ServerConfig;
    take(&C::streaming_distance, &C::streaming_margin, &C::migration_distance,
         &C::max_streamed_entities, &C::max_streaming_players, &C::max_streaming_vehicles,
         &C::max_streaming_peds, &C::max_streaming_objects, &C::streaming_interval_ms,
         &C::migration_interval_ms, &C::colshape_interval_ms);
    if (allowed != config) {
        return Error{Errc::bad_config,
                     "only the distances, the caps and the intervals between passes can change "
                     "while the server runs"};
    }
    impl_->realm.config = allowed;
    impl_->apply_config();
    return {};
}

void Server::set_executor(Executor executor) {
    if (!executor.run || executor.workers == 0) executor = {};
    impl_->executor = std::move(executor);
}

Server::Output Server::tick(Time now) {
    Impl& self = *impl_;
    server::Realm& realm = self.realm;
    if (self.probe != nullptr) self.probe->begin_tick();
    self.advance_clock(now);
    self.stepper.finish();
    self.sessions.close_overdue();
    self.sessions.post().expire();
    self.collect_changes(*this);
    self.end_stage(server::TickStage::sources);
    realm.settle();
    self.order_turns();
    self.end_stage(server::TickStage::grid);
    self.run_passes(++realm.last_tick);
    self.times.note(realm.last_tick, realm.now);
    realm.faces.update(realm.last_tick);
    self.commit();
    realm.world.flag_news(realm.metadata.changed().members());
    realm.world.flag_news(self.sessions.post().stream_letters().entities.members());
    self.end_stage(server::TickStage::commit);

    const server::TickContext context{realm.world,
                                      realm.grid,
                                      self.rules,
                                      realm.metadata,
                                      self.sessions.post().stream_letters(),
                                      realm.last_tick,
                                      realm.now,
                                      self.search_interval,
                                      self.times,
                                      self.probe};
    if (self.probe != nullptr) self.probe->begin_turns(self.executor.workers);
    self.on_all_workers([&](std::uint32_t worker) { self.take_turns(context, worker); });
    for (const Impl::Turn& turn : self.lone_turns)
        self.take_turn(turn, context, self.executor.workers - 1);
    self.end_stage(server::TickStage::turns);

    const auto closings = self.sessions.take_closings(self.workspaces.back().dispatch);
    self.sessions.post().end_tick();
    realm.metadata.end_tick(realm.last_tick);
    self.sheets.end_tick(realm.world.store().changed());
    realm.faces.end_tick();
    realm.world.end_tick();

    self.messages.clear();
    for (server::Workspace& workspace : self.workspaces) {
        self.sheets.add_demand(workspace.records.demand());
        workspace.dispatch.list(self.messages);
        for (const auto& [player, change] : workspace.transitions)
            realm.events.push(player, change);
        clear_and_trim(workspace.transitions);
        for (const world::Bucket group : workspace.interest.crowded)
            realm.grid.give_layer(realm.world, group);
        workspace.interest.crowded.clear();
    }
    realm.events.end_tick();
    self.end_stage(server::TickStage::output);
    return {self.messages, closings};
}

Result<ConnectionId> Server::connect(Time now) {
    impl_->advance_clock(now);
    return impl_->sessions.connect(std::make_unique<server::StreamDialect>(impl_->receiving));
}

void Server::receive(ConnectionId connection, Channel channel, Bytes bytes, Time now) {
    impl_->advance_clock(now);
    impl_->sessions.receive(connection, channel, bytes);
    server::Realm& realm = impl_->realm;
    for (const auto& [entity, field, items] : realm.client_writes) {
        if (!exists(entity)) continue;
        realm.each_source(
            [&](ChangeSource& source) { source.client_wrote(*this, entity, field, items); });
    }
    realm.client_writes.clear();
}

void Server::set_address(ConnectionId connection, std::string address) {
    impl_->sessions.set_address(connection, std::move(address));
}

void Server::set_link(ConnectionId connection, const LinkState& link) {
    server::Session* session = impl_->sessions.find(connection);
    if (session == nullptr) return;
    session->link = link;
    session->stalls.note_link(link, impl_->realm.now);
}

void Server::disconnect(ConnectionId connection, Error reason) {
    impl_->sessions.close(connection, std::move(reason), false);
}

EntityId Server::player_of(ConnectionId connection) const {
    const server::Session* session = impl_->sessions.find(connection);
    return session == nullptr ? EntityId{} : session->player();
}

ConnectionId Server::connection_of(EntityId player) const {
    const server::Session* session = impl_->sessions.find(player);
    return session == nullptr ? ConnectionId{} : session->connection;
}

}  // namespace ambit
