// What Ambit's own clients speak: the handshake, then frames one way and acks and uploads the
// other.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "protocol/handshake.hpp"
#include "protocol/message_stream.hpp"
#include "protocol/upload.hpp"
#include "server/courier.hpp"
#include "server/dialect.hpp"
#include "server/frame_writer.hpp"

namespace ambit::server {

class StreamDialect final : public Dialect {
public:
    /// Memory that every connection reuses while it receives.
    struct Scratch {
        protocol::UploadHeader header;
        protocol::Proposal proposal;
    };

    /// `scratch` must outlive this.
    explicit StreamDialect(Scratch& scratch) : scratch_(&scratch) {}

    Status receive(Peer& peer, Channel channel, Bytes bytes) override;
    void welcome(Realm& realm, Session& session) override;
    void look(Session& session, const TickContext& context, Workspace& workspace) override;
    void write(Session& session, const TickContext& context, Workspace& workspace) override;
    void prefetch() const override {
        stream_->prefetch();
        courier_->prefetch();
        outbox_.prefetch();
    }
    void prefetch_further() const override { stream_->ledger().prefetch_oldest(); }
    void prefetch_records(const DeltaSheets& sheets) const override {
        stream_->prefetch_changes(sheets);
    }

    /// These are for an admitted connection.
    const StreamState& stream() const { return *stream_; }
    protocol::Classes classes() const { return classes_; }
    /// Whole messages, but for the start of the first, that wait for the reliable stream.
    Bytes unsent() const { return outbox_.items(); }

private:
    Status receive_datagram(Peer& peer, Session& session, Bytes bytes);
    Status receive_reliable(Peer& peer, Bytes bytes);
    Status receive_message(Peer& peer, const protocol::Message& message);
    Status receive_notes(Peer& peer, Bytes datagram);
    /// False if the datagram is repeated or overtaken.
    bool accept(Session& session, const protocol::UploadHeader& header, Time now);
    void send_reliable(Session& session, std::size_t bytes, Workspace& workspace);

    Scratch* scratch_;
    /// The classes in the layouts that this client has.
    std::vector<const store::ClassLayout*> classes_;
    /// The newest ack covers all earlier ones, and is applied in the tick, when the memory is warm.
    protocol::Ack ack_;
    Time ack_arrived_{};
    std::uint32_t upload_sequence_ = 0;
    std::uint32_t upload_run_ = 0;
    bool receipt_wanted_ = false;

    FrameWriter frames_;
    std::optional<StreamState> stream_;
    /// Budget put by for a record that is larger than one tick's, or to even out a rota's frames.
    std::size_t saved_bytes_ = 0;
    /// The welcome goes out whole at the first tick, outside the budget.
    std::size_t greeting_bytes_ = 0;
    protocol::Outbox outbox_;
    /// How much of it has to leave before the newest count of notes has. No other is added until
    /// then.
    std::size_t tally_end_ = 0;
    /// The reliable stream took all the room that it last had.
    bool behind_ = false;
    std::optional<Courier> courier_;

    /// From the hello, until the welcome.
    std::unique_ptr<protocol::Agreement> agreement_;
    protocol::NoteWindow notes_;
    protocol::Inbox inbox_;
    std::size_t note_bytes_max_ = 0, message_bytes_max_ = protocol::hello_bytes_max;
};

}  // namespace ambit::server
