// A datagram from the client.
//
//   kind      a 0 bit; see `notes.hpp` for the other
//   sequence  32 bits
//   ack       the newest frame datagram decoded (32 bits), then the gaps before it, oldest first
//   receipt   a bit: one is wanted
//   inputs    only if the player's class has one; see `inputs.hpp`
//   updates   each after a 1 bit: class, id, epoch, and a list of fields with their whole values
//   end       a 0 bit
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "protocol/field_codes.hpp"
#include "protocol/ledger.hpp"
#include "protocol/proposal.hpp"

namespace ambit::protocol {

/// Says of every datagram after the client's horizon, up to `newest`, whether it was decoded. The
/// client drops what arrives late, so a gap is final.
struct Ack {
    struct Gap {
        Sequence first, end;
    };
    /// With more, the ack stops short of the newest datagram and a later one goes on from there.
    static constexpr std::size_t gaps_max = 64;

    /// Acknowledges a client ledger's pending datagrams.
    void describe(const Ledger& ledger);

    Sequence newest = 0;
    std::vector<Gap> gaps;
};

struct UploadHeader {
    std::uint32_t sequence = 0;
    Ack ack;
    bool wants_receipt = false;
};

void put_upload_header(BitWriter& out, const UploadHeader& header);
/// `sent` is the server's newest sequence. An ack of anything later is a failure.
void get_upload_header(BitReader& in, Sequence sent, UploadHeader& header);

/// What an update is about.
struct UpdateTarget {
    /// The server's number for the entity's class, and how many classes it has.
    std::size_t class_number = 0, class_count = 0;
    EntityId entity;
    std::uint32_t epoch = 0;
};

void put_target(BitWriter& out, const UpdateTarget& target);
/// Starts `proposal` afresh. False after a failure.
bool get_target(BitReader& in, Classes classes, Proposal& proposal);

/// `fields` are small ones, in order. It takes at most `record_bits_max`.
void put_update(BitWriter& out, const UpdateTarget& target,
                std::span<const store::FieldLayout* const> fields, const Word* row);
inline void put_upload_end(BitWriter& out) { out.put_bit(false); }
/// False at the end and after a failure.
bool get_update(BitReader& in, Classes classes, Proposal& proposal);

}  // namespace ambit::protocol
