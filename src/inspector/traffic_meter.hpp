// Finds what the bytes sent were spent on, by reading back what each turn has written. So the code
// that writes frames knows nothing of it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/fifo.hpp"
#include "inspector/measurements.hpp"
#include "server/stream_dialect.hpp"

namespace ambit::inspector {

/// One thread's. Every reliable message is read, but only the frames that it is told to read.
class TrafficMeter {
public:
    /// What one connection has queued for its reliable stream, and has yet to send.
    struct Backlog {
        struct Piece {
            std::size_t row, bytes;
        };
        Fifo<Piece> pieces;
        std::size_t bytes = 0;
    };

    explicit TrafficMeter(const Schema& schema);

    /// For a connection that has not been measured up to now. Call it before its turn.
    static Backlog backlog_of(const server::Session& session);
    /// Call after the session's turn.
    void add_turn(const server::Session& session, const server::Workspace& workspace,
                  bool read_frame, Backlog& backlog);
    /// Moves here all that the other has counted.
    void absorb(TrafficMeter& other);
    /// All that has been counted since the last call.
    Traffic take();

private:
    std::size_t row_of(ClassId class_id, Expense expense) const;
    std::size_t row_of(ClassId class_id, const store::FieldLayout& field) const {
        return first_rows_[class_id.index] + field.index;
    }
    void add_datagram(const server::StreamDialect& dialect, Bytes datagram);
    void add_record(const server::StreamDialect& dialect, protocol::Slot slot, Tick tick,
                    wire::BitReader& in);
    void add_reliable(const server::StreamDialect& dialect, Backlog& backlog);
    void queue(const protocol::Message& message, protocol::Classes classes, Backlog& backlog) const;

    /// The expenses of no class; then for each class its fields and its other expenses.
    std::vector<TrafficRow> rows_;
    /// By class, and then the end.
    std::vector<std::size_t> first_rows_;
    /// By row.
    std::vector<std::uint64_t> bits_;
    std::uint64_t frame_bytes_ = 0, frame_bytes_read_ = 0;

    std::vector<Outgoing> messages_;
    std::vector<std::uint8_t> reliable_;
    std::vector<std::uint64_t> present_;
    std::vector<store::Word> row_;
};

}  // namespace ambit::inspector
