#include "net/tcp_socket.hpp"

#include <linux/sockios.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>

namespace ambit::net {
namespace {

/// Left alone, the kernel would hold megabytes for each slow client.
constexpr int kernel_unsent_bytes = 16 << 10;

bool would_block() { return errno == EAGAIN || errno == EINTR; }

Error broken() { return {Errc::network, "the connection broke: " + errno_text()}; }

}  // namespace

TcpSocket::TcpSocket(Descriptor descriptor, const Address& remote)
    : descriptor_(std::move(descriptor)), remote_(remote) {
    set_option(descriptor_, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(descriptor_, IPPROTO_TCP, TCP_NOTSENT_LOWAT, kernel_unsent_bytes);
}

Result<Bytes> TcpSocket::read(std::span<std::uint8_t> room) {
    const ssize_t size = recv(descriptor(), room.data(), room.size(), 0);
    if (size > 0) return Bytes(room.first(static_cast<std::size_t>(size)));
    if (size == 0) return Error{Errc::network, "the other end hung up without a word"};
    if (would_block()) return Bytes();
    return broken();
}

Result<std::size_t> TcpSocket::write(Bytes bytes) {
    const ssize_t size = send(descriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (size >= 0) return static_cast<std::size_t>(size);
    if (would_block()) return std::size_t{0};
    return broken();
}

bool TcpSocket::is_backed_up() const {
    int unsent_bytes = 0;
    ioctl(descriptor(), SIOCOUTQNSD, &unsent_bytes);
    return unsent_bytes > 0;
}

void TcpSocket::end_writing() { shutdown(descriptor(), SHUT_WR); }

Result<TcpListener> TcpListener::listen(const Address& local, const std::string& port_key) {
    Descriptor socket(
        ::socket(local.data()->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (socket) {
        // A restart need not wait for the last run's connections to fade.
        set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
        if (local.is_v6()) set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    }
    if (!socket || bind(socket.get(), local.data(), local.size()) != 0 ||
        ::listen(socket.get(), SOMAXCONN) != 0) {
        const std::string cause =
            errno == EADDRINUSE
                ? "the TCP port is in use; stop what holds it, or set another `" + port_key + "`"
                : errno_text();
        return Error{Errc::network, "cannot listen on " + local.text() + ": " + cause};
    }
    return TcpListener(std::move(socket), local);
}

TcpListener::TcpListener(Descriptor descriptor, const Address& local)
    : descriptor_(std::move(descriptor)), local_(local) {
    socklen_t size = local_.size();
    getsockname(descriptor_.get(), local_.data(), &size);
}

Result<std::optional<TcpSocket>> TcpListener::accept() {
    Address remote = local_;
    socklen_t size = remote.size();
    Descriptor socket(accept4(descriptor(), remote.data(), &size, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (socket) return std::optional(TcpSocket(std::move(socket), remote));
    if (would_block() || errno == ECONNABORTED) return std::optional<TcpSocket>();
    return Error{Errc::network, "cannot accept a connection: " + errno_text()};
}

}  // namespace ambit::net
