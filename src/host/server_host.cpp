#include "ambit/server_host.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <vector>

#include "ambit/threads.hpp"
#include "cluster/member.hpp"
#include "host/admission.hpp"
#include "host/advertising.hpp"
#include "host/game_site.hpp"
#include "host/inspector_site.hpp"
#include "host/pacing.hpp"
#include "host/ports.hpp"
#include "host/quic_endpoint.hpp"
#include "net/certificate_watch.hpp"
#include "net/identity.hpp"
#include "wire/text.hpp"

namespace ambit {
namespace {

/// How long a host that is being destroyed waits for browsers to read why.
constexpr Time farewell_wait_max = std::chrono::milliseconds(250);
constexpr Time certificate_look_interval = std::chrono::seconds(1);

/// The newest that any host of this process has ended with. A game's objects may outlive a host,
/// and the ids in them must not name the next one's entities.
std::atomic<std::uint32_t> spent_generation = 0;

void log_to_stderr(const std::string& line) { std::fprintf(stderr, "ambit: %s\n", line.c_str()); }

void spend_generations(std::uint32_t newest) {
    std::uint32_t spent = spent_generation;
    while (spent < newest && !spent_generation.compare_exchange_weak(spent, newest)) {
    }
}

}  // namespace

struct ServerHost::Impl {
    Impl(Server core, net::UdpSocket socket, net::Identity identity, const net::SiteRules& rules,
         net::HttpFiles files, net::Poller all_ports)
        : server(std::move(core)),
          quic(server, std::move(socket), std::move(identity), rules),
          site(server, quic.listener(), std::move(files)),
          poller(std::move(all_ports)) {}
    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;
    ~Impl() {
        if (endpoints.empty()) return;
        stop("the server has stopped");
        // What the game's log writes to may have gone already.
        log = log_to_stderr;
        member.reset();
        spend_generations(server.newest_generation());
        const Time deadline = net::now() + farewell_wait_max;
        quic.listener().finish_closing(deadline);
        site.listener().finish_closing(deadline);
    }

    Status open_site(net::TcpListener socket, const net::SiteRules& rules, net::Proxies proxies) {
        if (Status open =
                site.open(std::move(socket), rules, std::move(proxies), config.network_peer);
            !open)
            return open;
        endpoints = site.endpoints();
        endpoints.push_back(&quic);
        return poller.watch(site.listener().descriptor(), 0);
    }

    Status open_inspector(net::TcpListener socket) {
        inspection = std::make_unique<host::InspectorSite>(
            server, inspector::Host{net::now, [this](ConnectionId id) { return peer(id); }});
        if (Status open = inspection->open(std::move(socket)); !open) return open;
        return poller.watch(inspection->listener().descriptor(), 0);
    }

    Status join_cluster() {
        const auto address = host::advertised_address(config, quic.listener().socket().local());
        if (!address) return address.error();
        const auto directions = [this, address = *address] {
            const net::Address& pages = site.listener().local();
            std::string url = config.public_url;
            if (url.empty()) url = "http://" + net::join_address(address.host, pages.port()) + "/";
            return Directions{address.host, address.port, quic.listener().identity().pin, url};
        };
        auto joined = cluster::join(server, config.cluster,
                                    {directions, [this](const std::string& line) { log(line); }});
        if (!joined) return joined.error();
        member = std::move(*joined);
        return poller.watch(member->descriptor(), 0);
    }

    Status set_executor(const Executor& executor) {
        if (Status set = quic.listener().set_crew(net::Crew(executor)); !set) return set;
        site.listener().set_crew(net::Crew(executor));
        server.set_executor(executor);
        return {};
    }

    Result<Peer> peer(ConnectionId connection) const {
        for (const host::Endpoint* endpoint : endpoints) {
            if (auto found = endpoint->peer(connection)) return *found;
        }
        return Error{Errc::unknown_id, "the connection has ended, or never was"};
    }

    /// Connections keep the certificate that they began with.
    void reload_certificate(Time now) {
        if (!certificate_watch || now < next_certificate_look) return;
        next_certificate_look = now + certificate_look_interval;
        std::optional<Result<net::Identity>> found = certificate_watch->look();
        if (!found) return;
        Result<net::Identity>& identity = *found;
        if (!identity) return log("kept the old certificate: " + identity.error().message);
        const bool same_key = identity->pin == quic.listener().identity().pin;
        const std::string news = same_key ? "" : "; its key is new, with the pin " + identity->pin;
        quic.listener().set_identity(std::move(*identity));
        log("reloaded " + config.certificate_file.string() + news);
    }

    void tell_of_untrusted_proxy() {
        const std::optional<net::Address>& proxy = site.listener().untrusted_proxy();
        if (!proxy || std::exchange(told_of_proxy, true)) return;
        log("the proxy at " + proxy->ip() +
            " is not in trustedProxies, so all of its clients share the limits for one address");
    }

    void stop(std::string_view text) {
        const Error reason{Errc::stopped, wire::printable(text)};
        for (host::Endpoint* endpoint : endpoints) endpoint->turn_all_away(reason);
        if (member) member->close_doors();
        disconnect_all(reason);
    }

    void disconnect_all(const Error& reason) {
        quic.listener().close_all(reason);
        quic.listener().flush();
        site.listener().close_all(reason);
        site.listener().flush();
        server.dismiss_away(reason);
    }

    Server server;
    host::QuicEndpoint quic;
    host::GameSite site;
    /// Null if the inspector is off.
    std::unique_ptr<host::InspectorSite> inspection;
    /// Empty until the site is open.
    std::vector<host::Endpoint*> endpoints;
    net::Poller poller;
    /// Null unless the server is in a cluster.
    std::unique_ptr<cluster::Member> member;
    host::TickSchedule schedule;
    ListenConfig config;
    /// Nothing if the server signs its own.
    std::optional<net::CertificateWatch> certificate_watch;
    Time next_certificate_look{};
    bool told_of_proxy = false;
    std::function<void(const std::string&)> log = log_to_stderr;
};

Result<ServerHost> ServerHost::listen(Schema schema, ServerConfig config,
                                      const ListenConfig& listen) {
    auto server = Server::create(std::move(schema), std::move(config));
    if (!server) return server.error();
    const auto executor = start_threads(listen.threads);
    if (!executor) return executor.error();
    Digest secret{};
    net::fill_random(secret);
    server->set_secret(secret);
    server->skip_generations(spent_generation);
    net::HttpFiles files(listen.public_dir);
    if (const Status safe = host::check_keys_are_private(files, listen); !safe) return safe.error();
    if (const Status set = host::demand_tokens(*server, listen); !set) return set.error();
    auto proxies = net::Proxies::parse(listen.trusted_proxies, !listen.public_url.empty());
    if (!proxies) return proxies.error();
    // The ports come first, so that a second server leaves the first one's files alone.
    auto ports = host::Ports::open(listen);
    if (!ports) return ports.error();
    std::optional<net::CertificateWatch> watch;
    if (!listen.certificate_file.empty()) watch.emplace(listen);
    auto identity = net::load_identity(listen);
    if (!identity) return identity.error();
    auto poller = net::Poller::of({ports->quic.descriptor()});
    if (!poller) return poller.error();

    const auto rules = net::SiteRules::of(listen, ports->http.local().is_loopback());
    if (!rules) return rules.error();
    auto impl =
        std::make_unique<Impl>(std::move(*server), std::move(ports->quic), std::move(*identity),
                               *rules, std::move(files), std::move(*poller));
    impl->config = listen;
    impl->certificate_watch = std::move(watch);
    Status open = impl->open_site(std::move(ports->http), *rules, std::move(*proxies));
    if (auto& socket = ports->inspector; open && socket) {
        open = impl->open_inspector(std::move(*socket));
    }
    if (open) open = impl->set_executor(*executor);
    if (open && !listen.cluster.url.empty()) open = impl->join_cluster();
    if (!open) return open.error();
    return ServerHost(std::move(impl));
}

ServerHost::ServerHost(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
ServerHost::ServerHost(ServerHost&&) noexcept = default;
ServerHost& ServerHost::operator=(ServerHost&&) noexcept = default;
ServerHost::~ServerHost() = default;

Server& ServerHost::server() { return impl_->server; }
const Server& ServerHost::server() const { return impl_->server; }
std::string ServerHost::address() const { return impl_->quic.listener().socket().local().text(); }
std::uint16_t ServerHost::port() const { return impl_->quic.listener().socket().local().port(); }
std::string ServerHost::http_address() const { return impl_->site.listener().local().text(); }
std::uint16_t ServerHost::http_port() const { return impl_->site.listener().local().port(); }
const std::string& ServerHost::pin() const { return impl_->quic.listener().identity().pin; }

std::string ServerHost::url() const {
    const std::string& given = impl_->config.public_url;
    return given.empty() ? host::local_url(impl_->site.listener().local()) : given;
}

std::string ServerHost::inspector_url() const {
    const auto& site = impl_->inspection;
    // A browser keeps a fragment to itself, so no log on the way holds the secret.
    return site ? host::local_url(site->listener().local()) + "#secret=" + site->secret() : "";
}

Result<Peer> ServerHost::peer(ConnectionId connection) const { return impl_->peer(connection); }

Status ServerHost::publish(std::string_view path, std::string content) {
    return impl_->site.files().publish(path, std::move(content));
}

Status ServerHost::publish_file(std::string_view path, std::filesystem::path file) {
    if (Status safe = host::check_is_no_key(file, impl_->config); !safe) return safe;
    return impl_->site.files().publish_file(path, std::move(file));
}

void ServerHost::unpublish(std::string_view prefix) { impl_->site.files().unpublish(prefix); }

void ServerHost::set_log(std::function<void(const std::string&)> log) {
    impl_->log = std::move(log);
}

Status ServerHost::set_executor(const Executor& executor) { return impl_->set_executor(executor); }

int ServerHost::descriptor() const { return impl_->poller.descriptor(); }

Time ServerHost::poll_timeout() const {
    return host::timeout_until(
        std::min({impl_->quic.listener().deadline(), impl_->site.listener().deadline(),
                  impl_->inspection ? impl_->inspection->listener().deadline() : net::never}));
}

void ServerHost::poll() {
    const Time began = net::now();
    impl_->reload_certificate(began);
    // This may renew the certificate, whose hash the site hands out.
    impl_->quic.listener().poll();
    impl_->site.listener().poll();
    impl_->tell_of_untrusted_proxy();
    if (impl_->member) impl_->member->poll();
    if (!impl_->inspection) return;
    impl_->inspection->listener().poll();
    impl_->inspection->inspector().polled(began, net::now());
}

void ServerHost::tick() {
    const Time began = net::now();
    if (impl_->member) impl_->member->begin_tick();
    for (host::Endpoint* endpoint : impl_->endpoints) endpoint->report_links();
    const Server::Output output = server().tick(net::now());
    const Time written = net::now();
    for (host::Endpoint* endpoint : impl_->endpoints) endpoint->deliver(output);
    if (impl_->inspection) impl_->inspection->inspector().ticked(began, written, net::now());
}

void ServerHost::wait_for_tick() {
    host::poll_until(impl_->schedule.next(server().config().tick_rate), *this);
}

void ServerHost::disconnect_all(std::string_view reason) {
    impl_->disconnect_all({Errc::closed, wire::printable(reason)});
}

void ServerHost::stop(std::string_view reason) { impl_->stop(reason); }

}  // namespace ambit
