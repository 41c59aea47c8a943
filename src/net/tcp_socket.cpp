#include "net/tcp_socket.hpp"

namespace ambit::net {
namespace {

bool would_block() {
    const std::error_code error = last_error();
    return error == std::errc::operation_would_block || error == std::errc::interrupted;
}

Error broken() { return {Errc::network, "the connection broke: " + last_error_text()}; }

}  // namespace

TcpSocket::TcpSocket(Descriptor descriptor, const Address& remote)
    : descriptor_(std::move(descriptor)), remote_(remote) {
    set_option(descriptor_, IPPROTO_TCP, TCP_NODELAY, 1);
    limit_unsent_bytes(descriptor_);
}

Result<Bytes> TcpSocket::read(std::span<std::uint8_t> room) {
    const auto size = recv(descriptor(), reinterpret_cast<char*>(room.data()), room.size(), 0);
    if (size > 0) return Bytes(room.first(static_cast<std::size_t>(size)));
    if (size == 0) return Error{Errc::network, "the other end hung up without a word"};
    if (would_block()) return Bytes();
    return broken();
}

Result<std::size_t> TcpSocket::write(Bytes bytes) {
    const std::ptrdiff_t size = send_some(descriptor_, bytes);
    if (size >= 0) return static_cast<std::size_t>(size);
    if (would_block()) return std::size_t{0};
    return broken();
}

bool TcpSocket::is_backed_up() const { return has_unsent_bytes(descriptor_); }

void TcpSocket::end_writing() { shut_for_writing(descriptor_); }

Result<TcpListener> TcpListener::listen(const Address& local, const std::string& port_key) {
    Descriptor socket = open_socket(local.data()->sa_family, SOCK_STREAM);
    if (socket) {
        allow_quick_restart(socket);
        if (local.is_v6()) set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    }
    if (!socket || bind(socket.get(), local.data(), local.size()) != 0 ||
        ::listen(socket.get(), SOMAXCONN) != 0) {
        const std::string cause =
            last_error() == std::errc::address_in_use
                ? "the TCP port is in use; stop what holds it, or set another `" + port_key + "`"
                : last_error_text();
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
    Address remote;
    Descriptor socket = accept_socket(descriptor_, remote);
    if (socket) return std::optional(TcpSocket(std::move(socket), remote));
    if (would_block() || last_error() == std::errc::connection_aborted ||
        last_error() == std::errc::connection_reset)
        return std::optional<TcpSocket>();
    return Error{Errc::network, "cannot accept a connection: " + last_error_text()};
}

}  // namespace ambit::net
