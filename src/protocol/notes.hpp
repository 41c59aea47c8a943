// Events, calls, answers, and a client's requests to write metadata.
//
//   note      kind; the call's number, and its time-out or error code, if it has them; the name;
//             how many values, and each value
//   waits     how many, and for each: slot, visit, and its two ticks
//   reliable  one message for each note, which from the server follows its waits
//   datagram  the byte 0x80, a sequence number, and then as many of those as fit
//   taken     a reliable message of how many reliable notes this end has taken in its session
//   release   a reliable message of slots and visits that ended, perhaps with nothing sent
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ambit/messages.hpp"
#include "protocol/body.hpp"
#include "protocol/ledger.hpp"
#include "protocol/message_stream.hpp"
#include "store/dictionary.hpp"

namespace ambit::protocol {

struct Note {
    enum class Kind : std::uint8_t {
        event,
        unreliable_event,
        call,
        answer,
        failure,
        meta_write,
        /// Only a server sends these two; see "protocol/ways.hpp".
        destination,
        fallbacks,
    };

    static Note event_of(std::string_view name, const Args& args, Delivery delivery) {
        return {.kind = delivery == Delivery::reliable ? Kind::event : Kind::unreliable_event,
                .name = std::string(name),
                .args = args};
    }
    /// As its sender asked, however it travels.
    Delivery delivery() const {
        return kind == Kind::unreliable_event ? Delivery::unreliable : Delivery::reliable;
    }

    bool gives_ways() const { return kind >= Kind::destination; }

    Kind kind = Kind::event;
    /// A call, or the one that this ends, by its caller's number.
    CallId call{};
    Time timeout{};
    /// Why a call failed. The name is then the message.
    Errc code = Errc::rejected;
    std::string name{};
    /// An answer has one. A write to metadata has the value of the key that it names, and then each
    /// further key and its value; or none, to delete that key.
    Args args{};
};

/// What a server tells its clients to keep to.
struct NoteLimits {
    std::uint32_t bytes_max = 8192;
    std::uint32_t per_second = 256;
    std::uint32_t pending_calls_max = 256;
    bool meta_writes = false;
};

inline constexpr std::uint32_t note_bytes_max = 4U << 20U;
/// The most that a note takes besides what counts towards its size.
inline constexpr std::size_t note_overhead_bytes = 32 + 4 * event_args_max;

/// A write of one key or more, which is made whole or not at all.
Note meta_write_of(const Data::Members& values);
/// The reverse. A deletion has none.
Data::Members values_of(const Note& meta_write);
/// Whether a client may ask for this write to its player's stream-synced `keys`.
Status check_client_write(bool allowed, const store::Dictionary& keys, const Note& meta_write);

/// Checks the name, the values, the time-out and the size.
Status check(const Note& note, std::size_t bytes_max);
/// The message is cut to fit any size limit.
Note failure_of(CallId call, const Error& error);
/// The failure's code and message.
Error error_of(const Note& failure);

void put_note(std::string& bytes, const Note& note);
/// Checks only the form.
Note get_note(BodyReader& in);
/// This much of a note holds a name of any usual length.
inline constexpr std::size_t note_start_bytes = 32 + event_name_bytes_max;
/// The name in the start of a note, as far as it is there, and made fit for a log.
std::string name_in(Bytes start);

/// Counts the reliable notes that this end has taken, and tells the other, which keeps the rest to
/// send again on a new connection.
class NoteTally {
public:
    void add() { ++taken_; }
    /// For the handshake.
    std::uint64_t tell() { return told_ = taken_; }
    /// Adds a message if there is news, and says whether there was.
    bool tell(Outbox& outbox) {
        if (told_ == taken_) return false;
        put_count(outbox);
        return true;
    }
    /// The count in such a message.
    static std::optional<std::uint64_t> read(Bytes body);

private:
    void put_count(Outbox& outbox);

    std::uint64_t taken_ = 0, told_ = 0;
};

/// What a client must have of one entity before a note about it may be read.
struct Wait {
    Slot slot = 0;
    std::uint32_t visit = 0;
    /// Of its small fields, and of its large ones and its metadata.
    Tick tick = 0, large_tick = 0;
};

void put_waits(std::string& bytes, std::span<const Wait> waits);
std::vector<Wait> get_waits(BodyReader& in);

/// Frames and uploads start with a 0 bit.
inline bool carries_notes(Bytes datagram) { return !datagram.empty() && datagram[0] >= 0x80; }
/// The most that a datagram's own header takes.
inline constexpr std::size_t note_datagram_header_bytes = 10;
void begin_note_datagram(std::string& bytes, std::uint64_t sequence);

/// Lets each of the other end's datagrams of notes through once.
class NoteWindow {
public:
    /// A reader for its notes; nothing if it is a repeat, or too late to tell.
    std::optional<BodyReader> open(Bytes datagram);

private:
    std::uint64_t newest_ = 0;
    /// Bit n: `newest_ - n` has come.
    std::uint64_t seen_ = 0;
};

}  // namespace ambit::protocol
