// Non-blocking TCP, for a server.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "ambit/types.hpp"
#include "net/address.hpp"
#include "net/descriptor.hpp"

namespace ambit::net {

class TcpSocket {
public:
    /// Takes a connected, non-blocking socket.
    TcpSocket(Descriptor descriptor, const Address& remote);

    int descriptor() const { return descriptor_.get(); }
    const Address& remote() const { return remote_; }

    /// What has arrived, at the front of `room`; empty if nothing has. Fails at the stream's end.
    Result<Bytes> read(std::span<std::uint8_t> room);
    /// How many of the bytes the kernel took.
    Result<std::size_t> write(Bytes bytes);
    /// Whether the kernel is holding back some of them, for want of room on the way.
    bool is_backed_up() const;
    /// The other end reads the end of the stream once it has read all that was written.
    void end_writing();

private:
    Descriptor descriptor_;
    Address remote_;
};

class TcpListener {
public:
    /// `port_key` is the setting to name if the port is in use.
    static Result<TcpListener> listen(const Address& local, const std::string& port_key);

    const Address& local() const { return local_; }
    int descriptor() const { return descriptor_.get(); }

    /// Nothing if nobody is waiting. Fails when the process is out of descriptors or memory.
    Result<std::optional<TcpSocket>> accept();

private:
    TcpListener(Descriptor descriptor, const Address& local);

    Descriptor descriptor_;
    Address local_;
};

}  // namespace ambit::net
