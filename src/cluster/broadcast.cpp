#include "cluster/broadcast.hpp"

#include <absl/strings/numbers.h>

#include "cluster/records.hpp"
#include "net/clock.hpp"
#include "wire/text.hpp"

namespace ambit::cluster {
namespace {

constexpr std::size_t unsent_bytes_max = std::size_t{8} << 20U;
/// What a batch takes besides its events, with the longest name that a server can have.
constexpr std::size_t batch_overhead_bytes = 1024;
constexpr Time batch_retry = std::chrono::milliseconds(100);

}  // namespace

Broadcast::Broadcast(server::Border& border, Link& link, std::string server_name,
                     std::function<void(const std::string&)> log)
    : border_(&border), link_(&link), server_name_(std::move(server_name)), log_(std::move(log)) {
    const auto take_all = [this](const std::vector<Entry>& all) {
        for (const Entry& entry : all) take(entry);
        is_loaded_ = true;
    };
    link.follow(Bucket::events, {take_all, [this](const Entry& entry) { take(entry); }});
}

Status Broadcast::emit(std::string_view name, const Args& args) {
    Data::List parts{name};
    parts.insert(parts.end(), args.begin(), args.end());
    Data event = Data::list(parts);
    const std::size_t bytes = event.msgpack().size();
    if (bytes + batch_overhead_bytes > link_->message_bytes_max()) {
        return Error{Errc::out_of_range, "the event is too large for NATS's max_payload of " +
                                             std::to_string(link_->message_bytes_max())};
    }
    if (unsent_bytes_ + bytes > unsent_bytes_max)
        return Error{Errc::full, "8 MiB of cluster events are waiting for NATS"};
    unsent_bytes_ += bytes;
    unsent_.push_back(std::move(event));
    return {};
}

void Broadcast::poll(Time now) {
    if (is_idle() || now < write_due_) return;
    if (batch_.is_null()) {
        Data::List events;
        for (std::size_t bytes = batch_overhead_bytes; !unsent_.empty(); unsent_.pop_front()) {
            const std::size_t more = unsent_.front().msgpack().size();
            bytes += more;
            if (bytes > link_->message_bytes_max()) break;
            unsent_bytes_ -= more;
            events.push_back(std::move(unsent_.front()));
        }
        batch_ = Data::object({{"server", server_name_}, {"events", Data::list(events)}});
    }
    write_due_ = Time::max();
    const std::string key = link_->self() + '.' + std::to_string(batches_written_ + 1);
    link_->swap(Link::Errand::event, {key, 0, batch_}, [this](const Swap& swap) {
        const bool is_there = swap.now && swap.now->revision != 0;
        write_due_ = is_there ? Time() : net::now() + batch_retry;
        if (!is_there) return;
        batch_ = {};
        ++batches_written_;
    });
}

void Broadcast::take(const Entry& entry) {
    const std::size_t dot = entry.key.find('.');
    std::uint64_t number = 0;
    if (dot == std::string::npos || !absl::SimpleAtoi(entry.key.substr(dot + 1), &number)) return;
    const Time now = net::now();
    const std::string process = entry.key.substr(0, dot);
    if (!senders_.contains(process)) {
        std::erase_if(senders_, [&](const auto& old) {
            return now - old.second.heard_at > 2 * event_memory;
        });
    }
    Sender& sender = senders_[process];
    sender.heard_at = now;
    if (number <= sender.newest) return;
    const std::uint64_t last = std::exchange(sender.newest, number);
    if (!is_loaded_) return;
    const std::string from = wire::printable(text_at(entry.value, "server"));
    if (last != 0 && number > last + 1) log_("missed cluster events from " + from);
    for (const Data& event : entry.value["events"].items()) {
        const Args args = event.items();
        if (args.empty()) continue;
        ServerEvent raised{.kind = ServerEvent::Kind::cluster_event};
        raised.name = args.front().as_text().value_or("");
        raised.args.assign(args.begin() + 1, args.end());
        raised.value = from;
        border_->raise(std::move(raised));
    }
}

}  // namespace ambit::cluster
