// The inspector's page and data, /metrics and /healthz, as answers to requests. It owns no socket.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "ambit/server_host.hpp"

namespace ambit::inspector {

struct Answer {
    /// An HTTP status.
    unsigned status = 200;
    /// Of static storage.
    std::string_view content_type;
    std::string body;
};

/// What the inspector may ask of its host.
struct Host {
    /// The clock of every time that the inspector is told. It is called only while measuring, and
    /// then from the executor's threads too.
    std::function<Time()> now;
    /// As `ServerHost::peer`.
    std::function<Result<Peer>(ConnectionId)> peer;
};

/// Use it on the server's thread, and never during `Server::tick`. The server must outlive it, and
/// stay where it is.
class Inspector {
public:
    Inspector(Server& server, Host host);
    Inspector(const Inspector&) = delete;
    Inspector& operator=(const Inspector&) = delete;
    ~Inspector();

    /// False only for the page's own files, /metrics and /healthz.
    static bool needs_secret(std::string_view path);
    /// Answers a GET; none may be cached. `query` is what follows the "?", still encoded. The
    /// caller checks the secret.
    Answer answer(std::string_view path, std::string_view query, Time now);

    /// Call after each `ServerHost::poll`. The time from the last poll to a tick is the game's.
    void polled(Time began, Time ended);
    /// Call after each `ServerHost::tick`, with when it began, when `Server::tick` returned, and
    /// when all had been sent.
    void ticked(Time began, Time written, Time sent);

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace ambit::inspector
