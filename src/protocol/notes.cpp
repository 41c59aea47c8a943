#include "protocol/notes.hpp"

#include <algorithm>
#include <utility>

namespace ambit::protocol {
namespace {

using Kind = Note::Kind;

// The least that a size limit can be.
constexpr std::size_t failure_bytes_max = 256;

bool has_call(Kind kind) {
    return kind == Kind::call || kind == Kind::answer || kind == Kind::failure;
}

Status check_parts(const Note& note) {
    if (note.kind != Kind::answer && note.kind != Kind::failure && !note.gives_ways()) {
        if (note.name.empty() || note.name.size() > event_name_bytes_max)
            return Error{Errc::out_of_range, "a name must have 1 to 256 bytes"};
        if (!wire::is_utf8(note.name)) return Error{Errc::bad_text, "the name is not UTF-8"};
    }
    if (note.kind == Kind::call && (note.timeout <= Time{} || note.timeout > call_timeout_max))
        return Error{Errc::out_of_range, "a time-out must be above 0 and at most 10 minutes"};
    if (note.args.size() > event_args_max)
        return Error{Errc::out_of_range, "there may be at most 256 arguments"};
    for (const Data& arg : note.args) {
        if (Status checked = arg.check(); !checked) return checked;
    }
    return {};
}

bool is_meta_write(const Args& args) {
    for (std::size_t key = 1; key < args.size(); key += 2) {
        if (key + 1 == args.size() || args[key].kind() != Data::Kind::text) return false;
    }
    return true;
}

/// All that comes before the name.
Note get_heading(BodyReader& in) {
    Note note;
    note.kind = static_cast<Kind>(in.number_up_to(static_cast<std::uint8_t>(Kind::fallbacks)));
    if (has_call(note.kind)) note.call.number = in.number();
    if (note.kind == Kind::call)
        note.timeout = std::chrono::milliseconds(in.number_up_to(word_max));
    if (note.kind == Kind::failure) note.code = static_cast<Errc>(in.number_up_to(0xff));
    return note;
}

}  // namespace

Note meta_write_of(const Data::Members& values) {
    Note note{.kind = Kind::meta_write, .name = values.front().first};
    for (const auto& [key, value] : values) {
        if (!note.args.empty()) note.args.emplace_back(std::string_view(key));
        note.args.push_back(value);
    }
    return note;
}

Data::Members values_of(const Note& meta_write) {
    const Args& args = meta_write.args;
    Data::Members values;
    for (std::size_t at = 0; at < args.size(); at += 2) {
        values.emplace_back(at == 0 ? meta_write.name : args[at - 1].as_text().value_or(""),
                            args[at]);
    }
    return values;
}

Status check_client_write(bool allowed, const store::Dictionary& keys, const Note& meta_write) {
    constexpr std::string_view prefix = "client:";
    constexpr std::size_t keys_max = 32, bytes_max = 4096;
    constexpr const char* foreign = R"(a client's keys start with "client:")";
    const auto refuse = [](std::string_view key, Errc code, const char* cause) {
        return Error{code, "metadata key \"" + wire::printable(key, 64) + "\": " + cause};
    };
    const std::string& first = meta_write.name;
    if (!allowed)
        return refuse(first, Errc::not_allowed, "the server has clientStreamSyncedMeta off");
    if (!first.starts_with(prefix)) return refuse(first, Errc::not_allowed, foreign);
    const Data::Members values = values_of(meta_write);
    if (values.empty()) return {};
    std::size_t count = values.size();
    std::size_t bytes = 0;
    for (const auto& [key, value] : values) {
        if (!key.starts_with(prefix)) return refuse(key, Errc::not_allowed, foreign);
        bytes += key.size() + value.msgpack().size();
    }
    for (auto other = keys.entries().lower_bound(prefix);
         other != keys.entries().end() && other->first.starts_with(prefix) && count <= keys_max;
         ++other) {
        if (std::ranges::count(values, other->first, &Data::Members::value_type::first) > 0)
            continue;
        ++count;
        bytes += other->first.size() + other->second.msgpack().size();
    }
    if (count <= keys_max && bytes <= bytes_max) return keys.check(values);
    return refuse(first, Errc::full, "a client may have at most 32 keys and 4 KiB");
}

Status check(const Note& note, std::size_t bytes_max) {
    const auto about = [&](Errc code, const std::string& cause) {
        const std::string subject =
            note.kind == Kind::answer ? "the answer" : '"' + wire::printable(note.name, 64) + '"';
        return Error{code, subject + ": " + cause};
    };
    std::size_t bytes = note.name.size();
    for (const Data& arg : note.args) bytes += arg.msgpack().size();
    if (bytes > bytes_max) {
        return about(Errc::out_of_range, "it takes " + std::to_string(bytes) +
                                             " bytes; the limit is " + std::to_string(bytes_max));
    }
    if (note.kind == Kind::meta_write)
        return store::check_entry(note.name, note.args.empty() ? nullptr : note.args.data());
    const Status checked = check_parts(note);
    return checked ? checked : about(checked.error().code, checked.error().message);
}

Note failure_of(CallId call, const Error& error) {
    return {.kind = Kind::failure,
            .call = call,
            .code = error.code,
            .name = wire::printable(error.message, failure_bytes_max)};
}

Error error_of(const Note& failure) {
    return {failure.code, wire::printable(failure.name, failure_bytes_max)};
}

void put_note(std::string& bytes, const Note& note) {
    BodyWriter out(bytes);
    out.number(static_cast<std::uint8_t>(note.kind));
    if (has_call(note.kind)) out.number(note.call.number);
    if (note.kind == Kind::call)
        out.number(static_cast<std::uint64_t>(
            std::chrono::ceil<std::chrono::milliseconds>(note.timeout).count()));
    if (note.kind == Kind::failure) out.number(static_cast<std::uint8_t>(note.code));
    out.text(note.name).number(note.args.size());
    for (const Data& arg : note.args) out.data(&arg);
}

std::string name_in(Bytes start) {
    BodyReader in(start);
    get_heading(in);
    const std::uint64_t length = in.number();
    return wire::printable(wire::text_of(in.rest()).substr(0, static_cast<std::size_t>(length)));
}

Note get_note(BodyReader& in) {
    Note note = get_heading(in);
    note.name = in.text();
    const std::uint32_t count = in.number_up_to(event_args_max);
    if (note.kind == Kind::answer && count != 1) in.fail();
    note.args.reserve(std::min<std::size_t>(count, in.rest().size()));
    for (std::uint32_t i = 0; i < count && in.ok(); ++i) {
        std::optional<Data> arg = in.data();
        if (!arg) in.fail();
        note.args.push_back(std::move(arg).value_or(Data()));
    }
    if (note.kind == Kind::meta_write && !is_meta_write(note.args)) in.fail();
    return note;
}

void NoteTally::put_count(Outbox& outbox) {
    std::string body;
    BodyWriter(body).number(tell());
    put_message(outbox, MessageKind::notes_taken, wire::bytes_of(body));
}

std::optional<std::uint64_t> NoteTally::read(Bytes body) {
    BodyReader in(body);
    const std::uint64_t count = in.number();
    return in.finished() ? std::optional(count) : std::nullopt;
}

void put_waits(std::string& bytes, std::span<const Wait> waits) {
    BodyWriter out(bytes);
    out.number(waits.size());
    for (const Wait& wait : waits)
        out.number(wait.slot).number(wait.visit).number(wait.tick).number(wait.large_tick);
}

std::vector<Wait> get_waits(BodyReader& in) {
    std::vector<Wait> waits;
    for (std::uint32_t left = in.number_up_to(slots_max); left > 0 && in.ok(); --left) {
        // A braced list is read from left to right.
        waits.push_back(
            {in.number_up_to(slots_max - 1), in.number_up_to(word_max), in.number(), in.number()});
    }
    return waits;
}

void begin_note_datagram(std::string& bytes, std::uint64_t sequence) {
    bytes.push_back('\x80');
    BodyWriter(bytes).number(sequence);
}

std::optional<BodyReader> NoteWindow::open(Bytes datagram) {
    BodyReader in(datagram.subspan(1));
    const std::uint64_t sequence = in.number();
    if (datagram[0] != 0x80) in.fail();
    if (!in.ok()) return in;
    if (sequence > newest_) {
        seen_ = sequence - newest_ < word_bits ? seen_ << (sequence - newest_) : 0;
        newest_ = sequence;
    }
    if (newest_ - sequence >= word_bits) return std::nullopt;
    const std::uint64_t bit = std::uint64_t{1} << (newest_ - sequence);
    if ((std::exchange(seen_, seen_ | bit) & bit) != 0) return std::nullopt;
    return in;
}

}  // namespace ambit::protocol
