#include "cluster/nats/link.hpp"

#include "net/clock.hpp"
#include "net/poller.hpp"
#include "net/random_id.hpp"

namespace ambit::cluster {
namespace {

constexpr Time idle_pause = std::chrono::milliseconds(50);
/// With this much unread, the game's thread is stuck, and the readers wait for it.
constexpr std::size_t unread_max = 65'536;

}  // namespace

std::string new_id() { return net::random_id(); }

Result<std::unique_ptr<Link>> Link::open(const ClusterConfig& config) {
    if (const Status valid = validate(config); !valid)
        return Error{Errc::bad_config, "[cluster]: " + valid.error().message};
    std::string self = new_id();
    auto broker = Broker::connect(config, self);
    if (!broker) return broker.error();
    const Time silence_max = std::chrono::milliseconds(std::max(config.lease_ms / 3, 2000U));
    std::unique_ptr<Link> link(new Link(std::move(self), std::move(*broker), silence_max));
    if (link->descriptor() < 0) return Error{Errc::network, "the process is out of descriptors"};
    return link;
}

Link::Link(std::string self, std::unique_ptr<Broker> broker, Time silence_max)
    : self_(std::move(self)),
      broker_(std::move(broker)),
      message_bytes_max_(broker_->message_bytes_max()),
      silence_max_(silence_max) {}

bool Link::wait(Time limit, const std::function<bool()>& done) {
    const Time deadline = net::now() + limit;
    for (poll(); !done(); poll()) {
        if (net::now() >= deadline) return false;
        net::wait_until_readable(descriptor(), std::min(deadline, net::now() + idle_pause));
    }
    return true;
}

void Link::follow(Bucket bucket, Feed feed) {
    readers_.emplace_back([this, bucket, feed = std::move(feed)](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            watch(bucket, feed, stop);
            if (!stop.stop_requested()) std::this_thread::sleep_for(idle_pause);
        }
    });
}

// Every server writes to the directory all the time, so silence there means a watch has died.
void Link::watch(Bucket bucket, const Feed& feed, const std::stop_token& stop) {
    const auto era = [&] { return broker_->connections() + doubts_; };
    const std::uint64_t first_era = era();
    Time heard_at = net::now();
    const auto take_all = [&](std::vector<Entry> all) {
        inbox_.add([take = feed.take_all, all = std::move(all)] { take(all); });
    };
    const auto take_one = [&](Entry entry) {
        inbox_.add([take = feed.take_one, entry = std::move(entry)] { take(entry); });
    };
    const auto goes_on = [&](bool has_heard) {
        if (has_heard) heard_at = net::now();
        if (bucket == Bucket::directory && net::now() - heard_at > silence_max_) ++doubts_;
        return !stop.stop_requested() && era() == first_era && inbox_.size() < unread_max;
    };
    if (goes_on(false)) broker_->watch(bucket, {take_all, take_one, goes_on});
}

void Link::listen(std::function<void(const Data&)> take,
                  std::function<void(const std::string&)> report) {
    readers_.emplace_back(
        [this, take = std::move(take), report = std::move(report)](const std::stop_token& stop) {
            const auto tell = [&](const std::string& line) {
                inbox_.add([report, line] { report(line); });
            };
            for (bool is_connected = true; !stop.stop_requested();) {
                if (auto message = broker_->receive(); message && inbox_.size() < unread_max)
                    inbox_.add([take, message = std::move(*message)] { take(message); });
                if (const auto why = broker_->refusal())
                    return tell("NATS has closed the connection for good (" + *why +
                                "); restart this server");
                if (broker_->is_connected() == is_connected) continue;
                is_connected = !is_connected;
                tell(is_connected ? "connected to NATS again" : "lost the connection to NATS");
            }
        });
}

void Link::send(const std::string& address, std::string_view kind, Data::Members members) {
    members.insert(members.begin(), {{"kind", kind}, {"from", self_}});
    sender_.add(
        [this, address, message = Data::object(members)] { broker_->send(address, message); });
}

void Link::swap(Errand errand, Entry wanted, std::function<void(const Swap&)> done) {
    const Bucket bucket = errand == Errand::move    ? Bucket::moves
                          : errand == Errand::event ? Bucket::events
                                                    : Bucket::directory;
    // A move's key must not be created after the rival's has expired.
    const Time deadline = errand == Errand::move ? net::now() + move_memory / 10 : Time::max();
    errands_[static_cast<std::size_t>(errand)].add(
        [this, bucket, deadline, wanted = std::move(wanted), done = std::move(done)] {
            Swap outcome = net::now() < deadline ? broker_->swap(bucket, wanted) : Swap();
            inbox_.add([done, outcome = std::move(outcome)] { done(outcome); });
        });
}

void Link::purge(const Entry& tombstone) {
    errands_[static_cast<std::size_t>(Errand::match)].add(
        [this, tombstone] { broker_->purge(tombstone.key, tombstone.revision); });
}

}  // namespace ambit::cluster
