#include "net/descriptor.hpp"

#include <algorithm>

namespace ambit::net {
namespace {

/// Unlike Linux's limit, it also counts what is sent and not yet acknowledged.
constexpr int stream_buffer_bytes = 64 << 10;
constexpr DWORD socket_flags = WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT;

Descriptor without_blocking(SOCKET handle) {
    Descriptor socket(static_cast<int>(handle));
    u_long on = 1;
    if (socket && ioctlsocket(handle, FIONBIO, &on) != 0) return Descriptor(-1);
    return socket;
}

}  // namespace

// The C++ library does not know which `std::errc` these are.
std::error_code last_error() {
    switch (const DWORD code = GetLastError()) {
        case WSAEWOULDBLOCK: return std::make_error_code(std::errc::operation_would_block);
        case WSAEADDRINUSE: return std::make_error_code(std::errc::address_in_use);
        case WSAECONNRESET: return std::make_error_code(std::errc::connection_reset);
        case WSAECONNABORTED: return std::make_error_code(std::errc::connection_aborted);
        default: return {static_cast<int>(code), std::system_category()};
    }
}

void close_socket(int number) { closesocket(number); }

void start_networking() {
    static WSADATA details;
    // If it fails, so does the next call, which says why.
    [[maybe_unused]] static const int outcome = WSAStartup(MAKEWORD(2, 2), &details);
}

Descriptor open_socket(int family, int type) {
    start_networking();
    return without_blocking(WSASocketW(family, type, 0, nullptr, 0, socket_flags));
}

Descriptor accept_socket(const Descriptor& listener, Address& remote) {
    socklen_t size = sizeof(remote);
    return without_blocking(accept(listener.get(), remote.data(), &size));
}

Descriptor duplicate_socket(const Descriptor& socket) {
    WSAPROTOCOL_INFOW original{};
    if (WSADuplicateSocketW(socket.get(), GetCurrentProcessId(), &original) != 0)
        return Descriptor(-1);
    return without_blocking(WSASocketW(FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO,
                                       &original, 0, socket_flags));
}

// The socket keeps its port. Connecting anew works even where this is refused.
bool disconnect_socket(const Descriptor& socket) {
    const Address nobody;
    [[maybe_unused]] const int refused = connect(socket.get(), nobody.data(), sizeof(nobody));
    return true;
}

// Windows allows it anyway, and its SO_REUSEADDR would share a port that is in use.
void allow_quick_restart(const Descriptor& /*listener*/) {}

void limit_unsent_bytes(const Descriptor& stream) {
    set_option(stream, SOL_SOCKET, SO_SNDBUF, stream_buffer_bytes);
}

bool has_unsent_bytes(const Descriptor& /*stream*/) { return false; }

std::ptrdiff_t send_some(const Descriptor& stream, Bytes bytes) {
    // While its buffer has any room, Windows takes all that it is given.
    const std::size_t size = std::min<std::size_t>(bytes.size(), stream_buffer_bytes);
    return send(stream.get(), reinterpret_cast<const char*>(bytes.data()), static_cast<int>(size),
                0);
}

void shut_for_writing(const Descriptor& stream) { shutdown(stream.get(), SD_SEND); }

}  // namespace ambit::net
