// Decodes the server's datagrams into the replica.
#pragma once

#include <optional>
#include <vector>

#include "client/replica.hpp"
#include "protocol/frame.hpp"

namespace ambit::client {

class FrameReader {
public:
    /// The classes must outlive the reader.
    FrameReader(protocol::Classes classes, Tick start) : classes_(classes), ledger_(start) {}

    const protocol::Ledger& ledger() const { return ledger_; }
    Tick newest_tick() const { return newest_tick_; }

    /// Gives nothing for a datagram that is repeated or overtaken. After a failure, neither this
    /// reader nor the replica may be trusted.
    Result<std::optional<protocol::FrameHeader>> read(Bytes datagram, Replica& replica);

private:
    bool leaves_nothing_out(const protocol::FrameHeader& header, Tick settled) const;
    void read_record(wire::BitReader& in, Slot slot, Tick tick, Replica& replica);
    void read_delta(wire::BitReader& in, protocol::RecordKind kind, const Entity& entity,
                    protocol::Confirmed confirmed, Tick tick);

    protocol::Classes classes_;
    protocol::Ledger ledger_;
    protocol::Sequence newest_sequence_ = 0;
    Tick newest_tick_ = 0;
    /// No datagram of the newest frame has been missed.
    bool whole_so_far_ = false;
    /// As the header of the datagram being read has it.
    bool sparse_ = false;

    /// Neighbouring slots mostly have the same baselines.
    struct Basis {
        Basis(protocol::Confirmed of, Tick at)
            : confirmed(of), tick(at), baselines(of, at), predictor(baselines) {}
        protocol::Confirmed confirmed;
        Tick tick;
        protocol::Baselines baselines;
        protocol::Predictor predictor;
    };
    Basis basis_{{}, 0};

    std::vector<std::uint64_t> present_;
    /// In the order of their records.
    std::vector<Slot> slots_;
    std::vector<protocol::Notice> notices_;
    std::vector<Word> row_;
};

}  // namespace ambit::client
