#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "ambit/result.hpp"
#include "ambit/types.hpp"
#include "net/http.hpp"

namespace ambit::net {

/// A close frame's code is 1000 for `Errc::closed`, and otherwise this plus the `Errc`.
inline constexpr unsigned close_code_base = 4000;

/// The server's end of one HTTP request and of the WebSocket that it may become. It owns no socket
/// or clock: bytes go in through `read`, and come out through `unsent`.
class WebConnection {
public:
    /// What the connections of one thread share. It must outlive them.
    struct Context;
    static Result<std::shared_ptr<Context>> make_context();

    /// Called from within `read`; may call `send` and `close`, and nothing else.
    class Observer {
    public:
        virtual ~Observer() = default;
        /// The answer to a request, or nothing to make it a WebSocket.
        virtual std::optional<HttpResponse> requested(const HttpRequest& request) = 0;
        virtual void opened() = 0;
        /// One binary message. Text messages are skipped.
        virtual void received(Bytes message) = 0;
        virtual void ping_answered() = 0;
    };

    struct Limits {
        std::size_t header_bytes = 0;
        std::size_t message_bytes = 0;
    };

    WebConnection(Context& context, Limits limits, Observer& observer);
    WebConnection(const WebConnection&) = delete;
    WebConnection& operator=(const WebConnection&) = delete;
    ~WebConnection();

    /// The stream may be cut anywhere.
    void read(Bytes bytes);
    /// Valid until any other call.
    Bytes unsent() const;
    void mark_sent(std::size_t size);

    /// These two do nothing unless it is an open WebSocket.
    void send(Bytes message);
    void ping();
    /// Answers a request that has not all arrived.
    void answer(const HttpResponse& response);
    /// On a WebSocket, the reason follows what was sent before. The first reason stands.
    void close(Error reason);

    bool was_opened() const;
    /// Why it ended. The message may be the other end's.
    const std::optional<Error>& ending() const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace ambit::net
