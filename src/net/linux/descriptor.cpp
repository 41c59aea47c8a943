#include "net/descriptor.hpp"

#include <fcntl.h>
#include <linux/sockios.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>

namespace ambit::net {

std::error_code last_error() { return {errno, std::generic_category()}; }

void close_socket(int number) { close(number); }

void start_networking() {}

Descriptor open_socket(int family, int type) {
    return Descriptor(socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}

Descriptor accept_socket(const Descriptor& listener, Address& remote) {
    socklen_t size = sizeof(remote);
    return Descriptor(accept4(listener.get(), remote.data(), &size, SOCK_NONBLOCK | SOCK_CLOEXEC));
}

Descriptor duplicate_socket(const Descriptor& socket) {
    return Descriptor(fcntl(socket.get(), F_DUPFD_CLOEXEC, 0));
}

bool disconnect_socket(const Descriptor& socket) {
    const sockaddr nobody{AF_UNSPEC, {}};
    return connect(socket.get(), &nobody, sizeof(nobody)) == 0;
}

void allow_quick_restart(const Descriptor& listener) {
    set_option(listener, SOL_SOCKET, SO_REUSEADDR, 1);
}

void limit_unsent_bytes(const Descriptor& stream) {
    constexpr int kernel_unsent_bytes = 16 << 10;
    set_option(stream, IPPROTO_TCP, TCP_NOTSENT_LOWAT, kernel_unsent_bytes);
}

bool has_unsent_bytes(const Descriptor& stream) {
    int unsent_bytes = 0;
    ioctl(stream.get(), SIOCOUTQNSD, &unsent_bytes);
    return unsent_bytes > 0;
}

std::ptrdiff_t send_some(const Descriptor& stream, Bytes bytes) {
    return send(stream.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void shut_for_writing(const Descriptor& stream) { shutdown(stream.get(), SHUT_WR); }

}  // namespace ambit::net
