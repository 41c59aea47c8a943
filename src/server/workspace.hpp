// Memory that one thread reuses for every client of a tick, and the bytes that it has written.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "ambit/transport.hpp"
#include "interest/view.hpp"
#include "protocol/large_fields.hpp"
#include "protocol/ledger.hpp"
#include "protocol/notes.hpp"
#include "server/item_lists.hpp"
#include "server/record_batch.hpp"
#include "server/rota.hpp"
#include "server/slot_finder.hpp"
#include "server/waiting_list.hpp"

namespace ambit::server {

/// What a thread has for the transport. Clearing it keeps its memory.
class Dispatch {
public:
    void clear() {
        parcels_.clear();
        used_ = 0;
    }

    /// Room to write the next message in. Valid until the next call.
    std::span<std::uint8_t> room(std::size_t bytes) {
        if (bytes_.size() < used_ + bytes) bytes_.resize(2 * (used_ + bytes));
        return std::span(bytes_).subspan(used_, bytes);
    }
    /// Sends the first `bytes` of the last `room`.
    void send(ConnectionId connection, Channel channel, std::size_t bytes) {
        parcels_.push_back({connection, channel, bytes});
        used_ += bytes;
    }

    void send(ConnectionId connection, Channel channel, Bytes bytes) {
        std::ranges::copy(bytes, room(bytes.size()).begin());
        send(connection, channel, bytes.size());
    }

    void list(std::vector<Outgoing>& messages) const { list(parcels_, 0, messages); }
    /// Only those for the connection that was sent to last, if it is this one.
    void list_latest(ConnectionId connection, std::vector<Outgoing>& messages) const {
        std::size_t first = parcels_.size();
        std::size_t offset = used_;
        while (first > 0 && parcels_[first - 1].connection == connection)
            offset -= parcels_[--first].bytes;
        list(std::span(parcels_).subspan(first), offset, messages);
    }

private:
    struct Parcel {
        ConnectionId connection;
        Channel channel;
        std::size_t bytes;
    };

    void list(std::span<const Parcel> parcels, std::size_t offset,
              std::vector<Outgoing>& messages) const {
        const std::uint8_t* at = bytes_.data() + offset;
        for (const Parcel& parcel : parcels) {
            messages.push_back({parcel.connection, parcel.channel, {at, parcel.bytes}});
            at += parcel.bytes;
        }
    }

    std::vector<std::uint8_t> bytes_;
    std::size_t used_ = 0;
    std::vector<Parcel> parcels_;
};

struct Workspace {
    interest::Scratch interest;
    Rota::Scratch rota;
    RecordBatch records;
    Dispatch dispatch;
    /// With the player whose view it was.
    std::vector<std::pair<EntityId, interest::Transition>> transitions;

    /// The slots of the frame being written, and of one datagram of it.
    std::vector<std::uint64_t> chosen, part;
    std::vector<protocol::Notice> notices;
    /// These are for a frame that is too large.
    WaitingList waiting;
    std::vector<std::uint16_t> record_of_slot, bits_by_slot;
    protocol::LargeFields large_fields;
    std::vector<std::string> item_lists;
    ItemListCache item_cache;
    SlotFinder slot_finder;
    std::vector<std::string_view> keys;
    std::vector<protocol::Wait> waits;
    std::string body, datagram;
};

}  // namespace ambit::server
