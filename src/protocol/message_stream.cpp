#include "protocol/message_stream.hpp"

#include <string>

namespace ambit::protocol {
namespace {

constexpr unsigned more = 0x80;
constexpr std::size_t length_bytes_max = 4;

}  // namespace

void begin_message(Outbox& outbox, MessageKind kind, std::size_t body_bytes) {
    std::size_t length = body_bytes + 1;
    for (; length >= more; length >>= 7U) outbox.push(static_cast<std::uint8_t>(length | more));
    outbox.push(static_cast<std::uint8_t>(length));
    outbox.push(static_cast<std::uint8_t>(kind));
}

void put_message(Outbox& outbox, MessageKind kind, Bytes body) {
    begin_message(outbox, kind, body.size());
    outbox.append(body);
}

Result<std::optional<Message>> Inbox::next(std::size_t bytes_max) {
    const Bytes bytes = bytes_.items();
    std::size_t length = 0;
    std::size_t at = 0;
    for (bool last = false; !last; ++at) {
        if (at == bytes.size()) return std::optional<Message>();
        length |= std::size_t{bytes[at] & (more - 1)} << 7 * at;
        last = bytes[at] < more;
        if (length > bytes_max || (!last && at + 1 == length_bytes_max)) {
            return Error{Errc::malformed,
                         "a message is longer than " + std::to_string(bytes_max) + " bytes"};
        }
    }
    if (length == 0) return Error{Errc::malformed, "a message is empty"};
    if (bytes.size() - at < length) return std::optional<Message>();
    bytes_.pop(at + length);
    return std::optional(Message{MessageKind{bytes[at]}, bytes.subspan(at + 1, length - 1)});
}

}  // namespace ambit::protocol
