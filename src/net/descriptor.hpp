// A socket, and the calls on one that differ between systems. `last_error` explains a failure.
#pragma once

#include <cstddef>

#include "ambit/types.hpp"
#include "net/address.hpp"
#include "net/handle.hpp"

namespace ambit::net {

void close_socket(int number);
using Descriptor = Handle<close_socket>;

inline bool set_option(const Descriptor& socket, int level, int name, int value) {
    return setsockopt(socket.get(), level, name, reinterpret_cast<const char*>(&value),
                      sizeof(value)) == 0;
}

/// Comes before the lookup of a name.
void start_networking();

/// What these three give never blocks, and no child process inherits it.
Descriptor open_socket(int family, int type);
Descriptor accept_socket(const Descriptor& listener, Address& remote);
Descriptor duplicate_socket(const Descriptor& socket);

/// Lets a datagram socket take a new address when it is next connected.
bool disconnect_socket(const Descriptor& socket);

/// A restart need not wait for the last run's connections to fade.
void allow_quick_restart(const Descriptor& listener);
/// Left alone, the kernel would hold megabytes for each slow client.
void limit_unsent_bytes(const Descriptor& stream);
/// False where the system does not tell.
bool has_unsent_bytes(const Descriptor& stream);
/// How many it took, or less than 0. It raises no signal.
std::ptrdiff_t send_some(const Descriptor& stream, Bytes bytes);
void shut_for_writing(const Descriptor& stream);

}  // namespace ambit::net
