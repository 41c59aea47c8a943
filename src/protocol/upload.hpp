// A datagram from the client.
//
//   sequence  32 bits
//   ack       the newest frame datagram decoded (32 bits), then the gaps before it, oldest first
//   receipt   a bit: one is wanted
//   updates   each after a 1 bit: class, id, epoch, and a list of fields with their whole values
//   end       a 0 bit
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "protocol/field_codes.hpp"
#include "protocol/ledger.hpp"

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

/// An owner's new values for some small fields of one entity.
struct Update {
    const store::ClassLayout* layout = nullptr;
    EntityId entity;
    std::uint32_t epoch = 0;
    /// Rising field numbers.
    std::span<const std::uint16_t> fields;
    /// Laid out as the class's row; only the listed fields' words count.
    const Word* row = nullptr;
};

void put_upload_header(BitWriter& out, const UploadHeader& header);
/// `sent` is the server's newest sequence. An ack of anything later is a failure.
void get_upload_header(BitReader& in, Sequence sent, UploadHeader& header);

/// Takes at most `record_bits_max`.
void put_update(BitWriter& out, const Update& update, std::size_t class_number,
                std::size_t class_count);
inline void put_upload_end(BitWriter& out) { out.put_bit(false); }

/// Reads updates one at a time. It checks their form, and not whether their values are legal.
class UpdateReader {
public:
    /// Null at the end and after a failure. Valid until the next call.
    const Update* next(BitReader& in, Classes classes);

private:
    Update update_;
    std::vector<std::uint16_t> fields_;
    std::vector<Word> row_;
};

}  // namespace ambit::protocol
