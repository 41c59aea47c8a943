// The client's own writes: kept as drafts over the replica, and sent until the server has them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/controls.hpp"
#include "client/draft.hpp"
#include "protocol/frame.hpp"
#include "protocol/upload.hpp"

namespace ambit::client {

class Uploader {
public:
    /// Both must outlive the uploader. There are no controls unless the player has an input.
    Uploader(protocol::Classes classes, Controls* controls)
        : classes_(classes), controls_(controls) {}

    /// For these two the client must be allowed to write the field.
    Status write(const Entity& entity, const store::FieldLayout& field, Values values);
    Result<ItemId> edit(Entity& entity, const store::FieldLayout& field, store::ItemChange change,
                        Values values);
    /// The row with what the client has written to the field in the present epoch, if it has. For
    /// an ownerless entity, only until the server has seen it.
    std::optional<store::ConstRow> own_row(const Entity& entity,
                                           const store::FieldLayout& field) const;

    bool has_draft(EntityId entity) const { return drafts_.contains(entity); }
    /// Puts into `row` what the client last wrote to the tracked fields, in whatever epoch.
    void copy_last_writes(const Entity& entity, Word* row) const;

    /// Returns the round trip that the receipt shows, if the datagram is still remembered.
    std::optional<Time> apply(const protocol::Receipt& receipt, Time now);

    /// Writes an ack and all that the server is not known to have. Large fields go to `outbox`.
    /// The datagrams are valid until the next call.
    void flush(const Replica& replica, const protocol::Ledger& ledger, Time now,
               protocol::Outbox& outbox, std::vector<Outgoing>& datagrams);

private:
    /// A datagram that carried a draft as it was after write number `write`.
    struct Carried {
        std::uint32_t sequence;
        EntityId entity;
        std::uint64_t write;
    };
    struct Sent {
        std::uint32_t sequence;
        Time at;
    };

    Draft& draft_of(const Entity& entity);
    void queue_large(EntityId entity, Draft& draft, const store::FieldLayout& field);
    void send_large(protocol::Outbox& outbox);
    /// Writes the draft's update to `update_`, and returns its bits; 0 if there is nothing to send.
    std::size_t encode(EntityId entity, const Draft& draft);
    /// Only a tick's first datagram has the inputs.
    wire::BitWriter begin_datagram(Time now, bool has_updates);
    protocol::UpdateTarget target_of(EntityId entity, const Draft& draft) const;

    protocol::Classes classes_;
    Controls* controls_;
    /// Ordered, so that the bytes sent are the same on every platform.
    std::map<EntityId, Draft> drafts_;
    std::uint64_t write_count_ = 0;
    /// Where the next flush starts, when the last could not hold everything.
    EntityId resume_at_;
    Fifo<Carried> carried_;
    Fifo<Sent> sent_;
    std::optional<Time> last_receipt_, last_flush_;
    /// Large fields wait their turn here.
    Fifo<std::pair<EntityId, std::uint16_t>> unsent_;
    double large_credit_ = 0;

    protocol::UploadHeader header_;
    std::vector<const store::FieldLayout*> fields_;
    std::vector<std::uint8_t> update_, datagrams_;
    std::size_t used_ = 0;
};

}  // namespace ambit::client
