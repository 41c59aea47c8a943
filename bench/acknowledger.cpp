#include "acknowledger.hpp"

#include <array>
#include <optional>

#include "protocol/frame.hpp"
#include "protocol/notes.hpp"
#include "protocol/upload.hpp"

namespace ambit::bench {
namespace {

/// How often a real client measures its round trip.
constexpr Time ping_interval = std::chrono::seconds(2);

}  // namespace

struct Acknowledger::State {
    protocol::Ledger ledger;
    protocol::Sequence newest = 0;
    protocol::UploadHeader upload;
    std::optional<Time> last_receipt;
    std::array<std::uint8_t, datagram_bytes_max> bytes{};
};

Acknowledger::Acknowledger() : state_(std::make_unique<State>()) {}
Acknowledger::Acknowledger(Acknowledger&&) noexcept = default;
Acknowledger& Acknowledger::operator=(Acknowledger&&) noexcept = default;
Acknowledger::~Acknowledger() = default;

void Acknowledger::receive(Bytes datagram, Time now) {
    if (protocol::carries_notes(datagram)) return;
    State& self = *state_;
    wire::BitReader in(datagram);
    const auto sequence = protocol::get_frame_sequence(in, self.newest);
    if (!sequence) return;
    const protocol::FrameHeader header = protocol::get_frame_header(in, *sequence, self.ledger);
    self.ledger.log({header.sequence, header.tick, header.range, {}, {}});
    self.newest = header.sequence;
    if (header.receipt) self.last_receipt = now;
}

Outgoing Acknowledger::reply(Time now) {
    State& self = *state_;
    ++self.upload.sequence;
    self.upload.ack.describe(self.ledger);
    self.upload.wants_receipt = !self.last_receipt || now - *self.last_receipt >= ping_interval;
    wire::BitWriter out(self.bytes);
    protocol::put_upload_header(out, self.upload);
    protocol::put_upload_end(out);
    return {{}, Channel::datagram, out.bytes()};
}

}  // namespace ambit::bench
