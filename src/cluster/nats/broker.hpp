// The NATS client, as far as a cluster needs it. Every call may block, and may be made on any
// thread.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ambit/cluster.hpp"
#include "ambit/data.hpp"

namespace ambit::cluster {

enum class Bucket : std::uint8_t { directory, moves, events };

/// How long the other two buckets keep a key.
inline constexpr Time move_memory = std::chrono::minutes(5), event_memory = std::chrono::minutes(2);

/// A key that is absent has revision 0. A null value is a tombstone: a deletion that can be made by
/// compare-and-set, and that watchers are told of.
struct Entry {
    std::string key;
    std::uint64_t revision = 0;
    Data value{};
};

struct Swap {
    /// The entry as it now stands; nothing if NATS did not say, when it may yet be written.
    std::optional<Entry> now{};
    bool is_written = false;
};

struct Watcher {
    /// All that the bucket holds, oldest first; and then each change.
    std::function<void(std::vector<Entry>)> take_all;
    std::function<void(Entry)> take_one;
    /// Asked at least ten times a second, with whether an entry has come since the last time.
    std::function<bool(bool has_heard)> goes_on;
};

class Broker {
public:
    /// Makes the buckets if they are missing. Fails with `bad_config` or `network`. It reconnects
    /// by itself from then on.
    static Result<std::unique_ptr<Broker>> connect(const ClusterConfig& config,
                                                   const std::string& address);
    ~Broker();

    bool is_connected() const;
    /// It changes with each new connection.
    std::uint64_t connections() const;
    /// Why it has given up reconnecting, if it has.
    std::optional<std::string> refusal() const;
    std::size_t message_bytes_max() const;

    /// A message is lost if either end is not connected.
    void send(const std::string& address, const Data& message);
    /// The next one for this broker's own address, if it comes within a tenth of a second.
    std::optional<Data> receive();

    /// Writes the value if the key still has that revision.
    Swap swap(Bucket bucket, const Entry& wanted);
    /// Removes the key from the directory without a trace, unless it has a later revision.
    void purge(const std::string& key, std::uint64_t revision);
    /// Returns when the watcher says so, or the watch fails.
    void watch(Bucket bucket, const Watcher& watcher);

private:
    struct Handles;
    explicit Broker(std::unique_ptr<Handles> handles);

    std::unique_ptr<Handles> nats_;
};

}  // namespace ambit::cluster
