#include "server/session.hpp"

#include "server/realm.hpp"

namespace ambit::server {
namespace {

// Long enough for the datagrams that follow a blackout to carry all that the client did during it.
constexpr Time silence_memory = std::chrono::seconds(2);

}  // namespace

Session::Session(ConnectionId address, Dialect& speech, EntityId player_id, const Realm& realm)
    : connection(address),
      dialect(&speech),
      owner(player_id),
      sight(player_id, owner.view, realm.faces),
      tick_budget(realm.config.client_bytes_per_second / realm.config.tick_rate),
      last_progress(realm.now),
      last_heard(realm.now),
      reader(player_id.index, realm.metadata.newest(), realm.now) {}

void Session::look(const TickContext& context, interest::Scratch& scratch) {
    const bool search = context.search_interval == 1 ||
                        (context.tick + player().index) % context.search_interval == 0;
    owner.view.refresh({context.world, context.grid, context.rules, scratch}, owner.entities,
                       search);
    sight.refresh(context.tick);
}

void Session::note_heard(Time now) {
    if (now - last_heard >= silence || now - silence_ended > silence_memory) {
        silence = now - last_heard;
        silence_ended = now;
    }
    last_heard = now;
}

}  // namespace ambit::server
