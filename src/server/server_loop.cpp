// The part of `Server` that a host calls: creation, connections and the tick.
#include <algorithm>

#include "server/server_impl.hpp"

namespace ambit {
namespace {

template <class Turn>
void take_turn(const Turn& turn, const server::TickContext& context, server::Workspace& workspace) {
    turn.dialect->write(*turn.session, context, workspace);
    for (interest::View::Block& block : turn.session->owner.view.blocks()) block.entered = 0;
}

}  // namespace

Server::Impl::Impl(Schema schema, ServerConfig config, ClassId player_class)
    : realm(std::move(schema), std::move(config), player_class),
      sessions(realm),
      grid(realm.world.matches(), realm.world.plane().length(realm.config.streaming_distance)),
      rules{realm.world.plane().length(realm.config.streaming_margin),
            realm.config.max_streamed_entities, protocol::slots_max},
      search_interval(
          std::max(1U, realm.config.streaming_interval_ms * realm.config.tick_rate / 1000)),
      workspaces(1) {}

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
        (session->dialect->shares_state() ? lone_turns : turns)
            .push_back({grid.locality(realm.world.places()[session->player().index]), session.get(),
                        session->dialect});
    }
    std::ranges::sort(turns, [](const Turn& a, const Turn& b) {
        return a.rank != b.rank ? a.rank < b.rank : a.session->player() < b.session->player();
    });
}

void Server::Impl::take_turns(const server::TickContext& context, std::uint32_t worker) {
    server::Workspace& workspace = workspaces[worker];
    workspace.dispatch.clear();
    workspace.records.begin_tick(realm.faces, context.tick);
    const std::size_t end = turns.size() * (worker + 1) / workspaces.size();
    for (std::size_t i = turns.size() * worker / workspaces.size(); i < end; ++i) {
        if (i + 2 < end) {
            prefetch(std::span(turns[i + 2].session, 1));
            prefetch_lines(turns[i + 2].dialect, sizeof(server::StreamDialect));
        }
        if (i + 1 < end) turns[i + 1].dialect->prefetch();
        take_turn(turns[i], context, workspace);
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

void Server::set_executor(Executor executor) {
    if (!executor.run || executor.workers == 0) executor = {};
    impl_->executor = std::move(executor);
}

Server::Output Server::tick(Time now) {
    Impl& self = *impl_;
    server::Realm& realm = self.realm;
    self.advance_clock(now);
    self.sessions.close_overdue();
    self.collect_changes(*this);
    self.grid.update(realm.world);
    realm.faces.update(++realm.last_tick);
    realm.world.commit(realm.last_tick);

    const server::TickContext context{realm.world,     self.grid, self.rules,
                                      realm.last_tick, realm.now, self.search_interval};
    self.workspaces.resize(self.executor.workers);
    self.order_turns();
    const auto work = [&](std::uint32_t worker) { self.take_turns(context, worker); };
    if (self.executor.workers == 1) {
        work(0);
    } else {
        self.executor.run(work);
    }
    server::Workspace& last = self.workspaces.back();
    for (const Impl::Turn& turn : self.lone_turns) take_turn(turn, context, last);
    const auto closings = self.sessions.take_closings(last.dispatch);
    realm.faces.end_tick();
    realm.world.end_tick();

    self.messages.clear();
    for (const server::Workspace& workspace : self.workspaces)
        workspace.dispatch.list(self.messages);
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

void Server::set_link(ConnectionId connection, const LinkState& link) {
    if (server::Session* session = impl_->sessions.find(connection)) session->link = link;
}

void Server::disconnect(ConnectionId connection, Error reason) {
    impl_->sessions.close(connection, std::move(reason), false);
}

EntityId Server::player_of(ConnectionId connection) const {
    const server::Session* session = impl_->sessions.find(connection);
    return session == nullptr ? EntityId{} : session->player();
}

}  // namespace ambit
