#include "cluster/nats/broker.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <nats/nats.h>

#include <array>

#include "net/clock.hpp"
#include "net/files.hpp"
#include "wire/text.hpp"

namespace ambit::cluster {
namespace {

template <auto Destroy>
struct Destroyer {
    void operator()(auto* object) const { Destroy(object); }
};
template <class T, auto Destroy>
using Owned = std::unique_ptr<T, Destroyer<Destroy>>;
using Options = Owned<natsOptions, natsOptions_Destroy>;
using Store = Owned<kvStore, kvStore_Destroy>;
using StoredEntry = Owned<kvEntry, kvEntry_Destroy>;

/// Lets a C function fill in an `Owned`, by the end of the statement.
template <class Pointer>
class Into {
public:
    explicit Into(Pointer& owner) : owner_(&owner) {}
    Into(const Into&) = delete;
    Into& operator=(const Into&) = delete;
    ~Into() { owner_->reset(raw_); }
    operator typename Pointer::pointer *() { return &raw_; }

private:
    Pointer* owner_;
    typename Pointer::pointer raw_ = nullptr;
};

constexpr std::int64_t answer_wait_ms = 2000, look_ms = 100;

struct BucketPlan {
    const char* suffix;
    Time memory;
};
/// By `Bucket`.
constexpr std::array<BucketPlan, 3> bucket_plans{
    {{"_directory", {}}, {"_moves", move_memory}, {"_events", event_memory}}};

/// The library puts the place in its own source before the cause.
std::string cause_of(natsStatus status) {
    const char* last = nats_GetLastError(nullptr);
    std::string_view text = last != nullptr && *last != 0 ? last : natsStatus_GetText(status);
    if (const std::size_t end = text.find("): "); text.starts_with('(') && end != text.npos)
        text.remove_prefix(end + 3);
    return wire::printable(text);
}

Data value_in(const void* bytes, int size) {
    Result<Data> value = Data::from_msgpack(
        {static_cast<const std::uint8_t*>(bytes), static_cast<std::size_t>(size)});
    return value ? std::move(*value) : Data();
}

Entry entry_of(const StoredEntry& stored) {
    kvEntry* entry = stored.get();
    return {kvEntry_Key(entry), kvEntry_Revision(entry),
            value_in(kvEntry_Value(entry), kvEntry_ValueLen(entry))};
}

Result<std::string> read_secret(const std::filesystem::path& file) {
    const Result<std::string> text = net::read_file(file);
    if (!text) return text.error();
    return std::string(absl::StripAsciiWhitespace(absl::StripPrefix(*text, "\xEF\xBB\xBF")));
}

Status set_credentials(natsOptions* options, const ClusterConfig& config) {
    const std::filesystem::path& file = !config.user.empty()         ? config.password_file
                                        : !config.token_file.empty() ? config.token_file
                                                                     : config.credentials_file;
    if (file.empty()) return {};
    const Result<std::string> secret = read_secret(file);
    if (!secret) return secret.error();
    const natsStatus status =
        !config.user.empty()
            ? natsOptions_SetUserInfo(options, config.user.c_str(), secret->c_str())
        : !config.token_file.empty()
            ? natsOptions_SetToken(options, secret->c_str())
            : natsOptions_SetUserCredentialsFromFiles(options, file.c_str(), nullptr);
    if (status == NATS_OK) return {};
    return Error{Errc::bad_config, file.string() + ": " + cause_of(status)};
}

Status set_tls(natsOptions* options, const ClusterConfig& config) {
    natsStatus status = NATS_OK;
    if (config.url.find("tls://") != std::string::npos || !config.ca_file.empty() ||
        !config.key_file.empty())
        status = natsOptions_SetSecure(options, true);
    if (status == NATS_OK && !config.ca_file.empty())
        status = natsOptions_LoadCATrustedCertificates(options, config.ca_file.c_str());
    if (status == NATS_OK && !config.key_file.empty()) {
        status = natsOptions_LoadCertificatesChain(options, config.certificate_file.c_str(),
                                                   config.key_file.c_str());
    }
    if (status == NATS_OK) return {};
    return Error{Errc::bad_config, "cannot set up TLS for NATS: " + cause_of(status)};
}

Result<Options> options_for(const ClusterConfig& config) {
    const std::vector<std::string> urls =
        absl::StrSplit(config.url, absl::ByAnyChar(", "), absl::SkipEmpty());
    std::vector<const char*> servers(urls.size());
    std::ranges::transform(urls, servers.begin(), &std::string::c_str);

    Options owned;
    const natsStatus status = natsOptions_Create(Into(owned));
    if (status != NATS_OK) return Error{Errc::network, "cannot start NATS: " + cause_of(status)};
    natsOptions* options = owned.get();
    natsOptions_SetServers(options, servers.data(), static_cast<int>(servers.size()));
    natsOptions_SetName(options, ("ambit " + config.server_name).c_str());
    natsOptions_SetSendAsap(options, true);
    // A connection that has died in silence must be replaced well within a lease.
    natsOptions_SetPingInterval(options, std::max<std::int64_t>(config.lease_ms / 15, 500));
    natsOptions_SetMaxPingsOut(options, 3);
    natsOptions_SetWriteDeadline(options, answer_wait_ms);
    natsOptions_SetMaxReconnect(options, -1);
    natsOptions_SetReconnectWait(options, look_ms);
    natsOptions_SetReconnectJitter(options, look_ms, look_ms);
    natsOptions_SetFailRequestsOnDisconnect(options, true);
    // Whatever it would print shows as a failed call too.
    natsOptions_SetErrorHandler(
        options, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr);
    if (Status set = set_credentials(options, config); !set) return set.error();
    if (Status set = set_tls(options, config); !set) return set.error();
    return owned;
}

bool goes_on(const Watcher& watcher, natsStatus status) {
    return (status == NATS_OK || status == NATS_TIMEOUT) && watcher.goes_on(status == NATS_OK);
}

// The library marks the end of a listing by NATS's count of what is pending, which keys that are
// replaced or expire meanwhile put off, either way. Only the directory is sure to get more writes.
std::optional<std::vector<Entry>> read_all(Bucket bucket, kvWatcher* watch,
                                           const Watcher& watcher) {
    constexpr Time for_replaced_keys = std::chrono::milliseconds(200);
    constexpr Time for_a_mark = std::chrono::seconds(1);
    std::vector<Entry> all;
    Time end = bucket == Bucket::directory ? net::never : net::now() + for_a_mark;
    bool is_marked = false;
    bool is_behind = false;
    for (natsStatus status = NATS_OK; goes_on(watcher, status);) {
        StoredEntry stored;
        status = kvWatcher_Next(Into(stored), watch, look_ms);
        if (stored) {
            is_behind = kvEntry_Delta(stored.get()) > 0;
            all.push_back(entry_of(stored));
            if (!is_marked && end != net::never) end = net::now() + for_a_mark;
        } else if (status == NATS_OK) {
            is_marked = true;
            end = net::now() + for_replaced_keys;
        }
        if ((is_marked && !is_behind) || net::now() > end) return all;
    }
    return std::nullopt;
}

/// Without any user and password.
std::string hosts_in(const std::string& urls) {
    const std::size_t at = urls.rfind('@');
    return wire::printable(at == std::string::npos ? urls : urls.substr(at + 1));
}

}  // namespace

struct Broker::Handles {
    std::string name_of(Bucket bucket) const {
        return prefix + bucket_plans[static_cast<std::size_t>(bucket)].suffix;
    }
    kvStore* store(Bucket bucket) const { return stores[static_cast<std::size_t>(bucket)].get(); }

    natsStatus open(Bucket bucket, Store& store) const {
        const std::string name = name_of(bucket);
        const natsStatus found = js_KeyValue(Into(store), jet_stream.get(), name.c_str());
        if (found != NATS_NOT_FOUND) return found;
        kvConfig plan;
        kvConfig_Init(&plan);
        plan.Bucket = name.c_str();
        plan.TTL =
            std::chrono::nanoseconds(bucket_plans[static_cast<std::size_t>(bucket)].memory).count();
        plan.Replicas = replicas;
        return js_CreateKeyValue(Into(store), jet_stream.get(), &plan);
    }

    /// NATS may have come back without its files.
    void restore_buckets() const {
        Store again;
        for (const Bucket bucket : {Bucket::directory, Bucket::moves, Bucket::events})
            open(bucket, again);
    }

    std::string prefix;
    int replicas = 1;
    Owned<natsConnection, natsConnection_Destroy> connection;
    Owned<natsSubscription, natsSubscription_Destroy> subscription;
    Owned<jsCtx, jsCtx_Destroy> jet_stream;
    std::array<Store, bucket_plans.size()> stores;
};

Result<std::unique_ptr<Broker>> Broker::connect(const ClusterConfig& config,
                                                const std::string& address) {
    const Result<Options> options = options_for(config);
    if (!options) return options.error();
    auto nats = std::make_unique<Handles>();
    nats->prefix = config.prefix;
    nats->replicas = static_cast<int>(config.replicas);
    const std::string where = "NATS at " + hosts_in(config.url);

    natsStatus status = natsConnection_Connect(Into(nats->connection), options->get());
    if (status == NATS_OK) {
        status = natsConnection_SubscribeSync(Into(nats->subscription), nats->connection.get(),
                                              (config.prefix + ".to." + address).c_str());
    }
    if (status != NATS_OK) {
        // The library's own words for a bad URL repeat it.
        const bool may_leak =
            status == NATS_INVALID_ARG && config.url.find('@') != std::string::npos;
        return Error{Errc::network, "cannot connect to " + where + ": " +
                                        (may_leak ? "the url is not valid" : cause_of(status))};
    }

    jsOptions waiting;
    jsOptions_Init(&waiting);
    waiting.Wait = answer_wait_ms;
    status = natsConnection_JetStream(Into(nats->jet_stream), nats->connection.get(), &waiting);
    for (std::size_t index = 0; status == NATS_OK && index < bucket_plans.size(); ++index)
        status = nats->open(static_cast<Bucket>(index), nats->stores[index]);
    if (status == NATS_NO_RESPONDERS)
        return Error{Errc::network, where + " has no JetStream; start it with --jetstream"};
    if (status != NATS_OK)
        return Error{Errc::network,
                     "cannot open the buckets of " + where + ": " + cause_of(status)};
    return std::unique_ptr<Broker>(new Broker(std::move(nats)));
}

Broker::Broker(std::unique_ptr<Handles> handles) : nats_(std::move(handles)) {}
Broker::~Broker() = default;

bool Broker::is_connected() const {
    return natsConnection_Status(nats_->connection.get()) == NATS_CONN_STATUS_CONNECTED;
}

std::uint64_t Broker::connections() const {
    Owned<natsStatistics, natsStatistics_Destroy> counts;
    natsStatistics_Create(Into(counts));
    natsConnection_GetStats(nats_->connection.get(), counts.get());
    std::uint64_t reconnects = 0;
    natsStatistics_GetCounts(counts.get(), nullptr, nullptr, nullptr, nullptr, &reconnects);
    return reconnects;
}

std::optional<std::string> Broker::refusal() const {
    if (!natsConnection_IsClosed(nats_->connection.get())) return std::nullopt;
    const char* text = nullptr;
    natsConnection_GetLastError(nats_->connection.get(), &text);
    return wire::printable(text == nullptr ? "" : text);
}

std::size_t Broker::message_bytes_max() const {
    return static_cast<std::size_t>(natsConnection_GetMaxPayload(nats_->connection.get()));
}

void Broker::send(const std::string& address, const Data& message) {
    if (!is_connected()) return;
    const Bytes bytes = message.msgpack();
    natsConnection_Publish(nats_->connection.get(), (nats_->prefix + ".to." + address).c_str(),
                           bytes.data(), static_cast<int>(bytes.size()));
}

std::optional<Data> Broker::receive() {
    Owned<natsMsg, natsMsg_Destroy> message;
    natsSubscription_NextMsg(Into(message), nats_->subscription.get(), look_ms);
    if (!message) return std::nullopt;
    return value_in(natsMsg_GetData(message.get()), natsMsg_GetDataLength(message.get()));
}

Swap Broker::swap(Bucket bucket, const Entry& wanted) {
    if (!is_connected()) return {};
    kvStore* store = nats_->store(bucket);
    const char* key = wanted.key.c_str();
    const Bytes bytes = wanted.value.msgpack();
    const auto size = static_cast<int>(bytes.size());
    std::uint64_t revision = 0;
    natsStatus status =
        wanted.revision == 0
            ? kvStore_Create(&revision, store, key, bytes.data(), size)
            : kvStore_Update(&revision, store, key, bytes.data(), size, wanted.revision);
    if (status == NATS_OK) return {Entry{wanted.key, revision, wanted.value}, true};
    if (status == NATS_TIMEOUT || !is_connected()) return {};

    StoredEntry stored;
    status = kvStore_Get(Into(stored), store, key);
    if (status == NATS_OK) return {entry_of(stored)};
    return status == NATS_NOT_FOUND ? Swap{Entry{wanted.key}} : Swap{};
}

void Broker::purge(const std::string& key, std::uint64_t revision) {
    if (!is_connected()) return;
    const std::string bucket = nats_->name_of(Bucket::directory);
    const std::string subject = "$KV." + bucket + "." + key;
    jsOptions options;
    jsOptions_Init(&options);
    options.Stream.Purge.Subject = subject.c_str();
    options.Stream.Purge.Sequence = revision + 1;
    js_PurgeStream(nats_->jet_stream.get(), ("KV_" + bucket).c_str(), &options, nullptr);
}

void Broker::watch(Bucket bucket, const Watcher& watcher) {
    if (!is_connected()) return;
    Owned<kvWatcher, kvWatcher_Destroy> watch;
    kvStore_WatchAll(Into(watch), nats_->store(bucket), nullptr);
    if (!watch) return nats_->restore_buckets();

    std::optional<std::vector<Entry>> all = read_all(bucket, watch.get(), watcher);
    if (!all) return;
    watcher.take_all(std::move(*all));
    for (natsStatus status = NATS_OK; goes_on(watcher, status);) {
        StoredEntry stored;
        status = kvWatcher_Next(Into(stored), watch.get(), look_ms);
        if (stored) watcher.take_one(entry_of(stored));
    }
}

}  // namespace ambit::cluster
