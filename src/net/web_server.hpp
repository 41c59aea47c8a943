#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ambit/transport.hpp"
#include "net/address_shares.hpp"
#include "net/clock.hpp"
#include "net/crew.hpp"
#include "net/peer_id.hpp"
#include "net/poller.hpp"
#include "net/proxies.hpp"
#include "net/site_rules.hpp"
#include "net/tcp_socket.hpp"
#include "net/web_connection.hpp"

namespace ambit::net {

struct WebLimits {
    /// Connections in any state, and those of them that have not become WebSockets. At either, idle
    /// ones are dropped, and new ones wait in the kernel's line.
    std::size_t connections = 8192;
    std::size_t pending_connections = 1024;
    /// The same two for one `address_group`. At either, its idle ones are dropped, and then it is
    /// refused with a 429.
    std::size_t connections_per_address = 512;
    std::size_t pending_per_address = 256;
    std::size_t header_bytes = std::size_t{16} << 10U;
    /// For a sender that does not ask `link`.
    std::size_t queue_bytes = std::size_t{16} << 20U;
    Time request_timeout = std::chrono::seconds(10);
    /// How long a client may take nothing of a response.
    Time response_timeout = std::chrono::seconds(30);
    Time ping_interval = std::chrono::seconds(15);
    Time ping_timeout = std::chrono::seconds(45);
    /// How long an ended connection has to take what is left for it and hang up.
    Time close_timeout = std::chrono::seconds(3);
};

/// HTTP and WebSocket connections on one TCP port. No call blocks.
class WebServer {
public:
    /// Hears of one kind of WebSocket. Called from within `poll` and `flush`; may call `send` and
    /// `close`, and nothing else.
    class Observer {
    public:
        virtual ~Observer() = default;
        virtual void opened(PeerId peer) = 0;
        virtual void received(PeerId peer, Bytes message) = 0;
        /// Once for every peer that was opened, whichever end closed it.
        virtual void closed(PeerId peer, const Error& reason) = 0;
        /// The `SiteRules` or a limit turned a WebSocket away. Its page is not shown why.
        virtual void refused(const Error& reason) = 0;
    };

    struct Route {
        Observer* observer = nullptr;
        WebSocketRules rules{};
    };

    /// What is on the port. Called from within `poll`.
    class Site {
    public:
        virtual ~Site() = default;
        /// For a GET or HEAD that the `SiteRules` admit.
        virtual HttpResponse answer(const HttpRequest& request) = 0;
        /// Who takes a WebSocket at this path, or why nobody does.
        virtual Result<Route> route(std::string_view path) = 0;
    };

    /// The site and its observers must outlive the server.
    static Result<std::unique_ptr<WebServer>> create(TcpListener listener, SiteRules rules,
                                                     WebLimits limits, Site& site,
                                                     Proxies proxies = {});
    WebServer(const WebServer&) = delete;
    WebServer& operator=(const WebServer&) = delete;
    ~WebServer();

    /// Its threads share the writes to WebSockets.
    void set_crew(Crew crew) { crew_ = std::move(crew); }

    const Address& local() const { return listener_.local(); }
    /// Call `poll` when this is readable, and at the `deadline`.
    int descriptor() const { return poller_.descriptor(); }
    Time deadline() const;
    /// Accepts, reads, runs due timers, and writes what the kernel has room for. The work on
    /// requests and responses is bounded, however many there are.
    void poll();

    const Requester& requester(PeerId peer) const;
    /// A proxy on this machine that has forwarded a request and is not trusted, if there was one.
    const std::optional<Address>& untrusted_proxy() const { return untrusted_proxy_; }
    void set_message_limit(PeerId peer, std::size_t bytes);
    /// No room at all until everything that was sent before has left this machine.
    LinkState link(PeerId peer) const;
    /// One binary message. These three take effect at the next `flush` or `poll`.
    void send(PeerId peer, Bytes message);
    void close(PeerId peer, Error reason);
    /// Every WebSocket; requests and responses go on.
    void close_all(const Error& reason);
    void flush();
    /// Blocks until every ended WebSocket has gone, or the clock reads `deadline`.
    void finish_closing(Time deadline);

private:
    struct Peer;

    WebServer(TcpListener listener, Poller poller, std::shared_ptr<WebConnection::Context> context,
              SiteRules rules, WebLimits limits, Site& site, Proxies proxies);

    bool has_room() const;
    void accept_waiting();
    void drop_if_idle(Peer& peer);
    void make_room();
    Status make_room_for(const std::string& group);
    void count_as(Peer& peer, Requester requester);
    void admit(TcpSocket socket);
    Status identify(Peer& peer, const HttpRequest& request);
    std::variant<HttpResponse, WebSocketRules> judge(Peer& peer, const HttpRequest& request);

    void pause_accepting();
    void read(Peer& peer);
    void join_line(Peer& peer);
    void take_turns();
    void limit_queue(Peer& peer, std::size_t more_bytes);
    void set_timer(Time deadline);
    void run_timers();
    void run_timer(Peer& peer, Time time);
    void mark_for_flush(Peer& peer);
    void write_on_threads();
    void write(Peer& peer);
    void watch(Peer& peer);
    void flush(Peer& peer);
    void forget(Peer& peer);

    TcpListener listener_;
    Poller poller_;
    std::shared_ptr<WebConnection::Context> context_;
    SiteRules rules_;
    WebLimits limits_;
    Site* site_;
    Proxies proxies_;
    Crew crew_;

    std::vector<std::unique_ptr<Peer>> peers_;
    std::vector<PeerId> free_ids_;
    std::vector<PeerId> to_flush_;
    /// Those whose connections have work, and strangers who have sent something.
    std::deque<PeerId> line_;
    std::vector<std::uint8_t> inbox_;
    AddressShares shares_;
    std::optional<Address> untrusted_proxy_;
    std::size_t pending_count_ = 0;
    bool accepting_ = true;
    /// Never later than any peer's timer, but for `timer_step`.
    Time next_timer_ = never;
};

}  // namespace ambit::net
