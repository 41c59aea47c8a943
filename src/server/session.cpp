#include "server/session.hpp"

#include <algorithm>

namespace ambit::server {
namespace {

// Large fields get what movement leaves, and at least one part in this many.
constexpr std::size_t reliable_share = 8;

// Long enough for the datagrams that follow a blackout to carry all that the client did during it.
constexpr Time silence_memory = std::chrono::seconds(2);

}  // namespace

Session::Session(ConnectionId connection, EntityId player, Tick tick, Time now,
                 std::size_t tick_budget)
    : connection_(connection),
      owner_(player),
      stream_(owner_.view, tick),
      tick_budget_(tick_budget),
      last_progress_(now),
      last_upload_(now) {}

void Session::greet(const protocol::Welcome& welcome) {
    protocol::put_welcome(outbox_, welcome);
    greeting_bytes_ = outbox_.size();
}

bool Session::accept(const protocol::UploadHeader& header, Time now) {
    const auto ahead = static_cast<std::int32_t>(header.sequence - upload_sequence_);
    if (ahead <= 0) return false;
    const bool follows = ahead == 1 && upload_sequence_ != 0;
    upload_run_ = follows ? std::min(upload_run_ + 1, protocol::Receipt::run_max) : 0;
    upload_sequence_ = header.sequence;
    receipt_wanted_ = receipt_wanted_ || header.wants_receipt;

    if (now - last_upload_ >= silence_ || now - silence_ended_ > silence_memory) {
        silence_ = now - last_upload_;
        silence_ended_ = now;
    }
    last_upload_ = now;

    if (header.ack.newest > ack_.newest) {
        ack_ = header.ack;
        last_progress_ = now;
    }
    return true;
}

void Session::tick(const TickContext& context, Workspace& workspace) {
    const store::Store& store = context.world.store();
    stats_.datagrams_lost += stream_.apply(ack_, context.tick);
    const bool search = context.search_interval == 1 ||
                        (context.tick + player().index) % context.search_interval == 0;
    owner_.view.refresh({context.world, context.grid, context.rules, workspace.interest},
                        owner_.entities, search);
    stream_.note_changes(store, context.tick);
    if (context.has_large_fields) large_.note_changes(owner_.view, store, context.tick);
    send_reliable(std::exchange(greeting_bytes_, 0), workspace);

    const std::size_t fresh = std::min(tick_budget_, link_.window_bytes);
    const bool backlog = !outbox_.empty() || large_.owes_any();
    const std::size_t reserved =
        backlog ? std::min(fresh / reliable_share, link_.reliable_bytes) : 0;
    FrameOrder order{
        .connection = connection_,
        .tick = context.tick,
        .bytes_max = std::min(tick_budget_ + saved_bytes_, link_.window_bytes) - reserved,
        .datagram_bytes = std::clamp(link_.datagram_bytes, datagram_bytes_min, datagram_bytes_max),
        .receipt = std::nullopt,
    };
    if (receipt_wanted_) {
        order.receipt = {static_cast<std::uint16_t>(upload_sequence_), upload_run_,
                         context.now - last_upload_};
    }
    const FrameOutcome frame = frames_.write(stream_, context.world, order, workspace, stats_);
    stats_.bytes_sent += frame.bytes;
    if (frame.bytes > 0) receipt_wanted_ = false;

    const std::size_t unspent = order.bytes_max - frame.bytes;
    const bool saving = frame.blocked && tick_budget_ < datagram_bytes_max + reserved;
    saved_bytes_ = saving ? std::min(unspent, datagram_bytes_max) : 0;
    if (backlog) {
        const std::size_t left = saving ? 0 : fresh - std::min(fresh, frame.bytes);
        const std::size_t room = std::min(std::max(reserved, left), link_.reliable_bytes);
        large_.fill(outbox_, room, stream_, store, context.tick, workspace);
        send_reliable(std::min(room, outbox_.size()), workspace);
    }
    for (interest::View::Block& block : owner_.view.blocks()) block.entered = 0;
}

void Session::send_reliable(std::size_t bytes, Workspace& workspace) {
    if (bytes == 0) return;
    std::copy_n(outbox_.items().begin(), bytes, workspace.dispatch.room(bytes).begin());
    workspace.dispatch.send(connection_, Channel::reliable, bytes);
    outbox_.pop(bytes);
    stats_.bytes_sent += bytes;
}

}  // namespace ambit::server
