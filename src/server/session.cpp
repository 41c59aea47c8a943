#include "server/session.hpp"

namespace ambit::server {
namespace {

// Long enough for the datagrams that follow a blackout to carry all that the client did during it.
constexpr Time silence_memory = std::chrono::seconds(2);

}  // namespace

Session::Session(ConnectionId address, Dialect& speech, EntityId player_id,
                 const interest::Faces& faces, std::size_t budget, Time now)
    : connection(address),
      dialect(&speech),
      owner(player_id),
      sight(player_id, owner.view, faces),
      tick_budget(budget),
      last_progress(now),
      last_heard(now) {}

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
