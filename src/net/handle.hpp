// What sockets and files share.
#pragma once

#include <string>
#include <system_error>
#include <utility>

namespace ambit::net {

/// Owns the system's number for something open; a negative one is none. Windows keeps the values
/// of its handles within 32 bits.
template <void (*Close)(int)>
class Handle {
public:
    explicit Handle(int number) : number_(number) {}
    Handle(Handle&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Handle() {
        if (number_ >= 0) Close(number_);
    }

    explicit operator bool() const { return number_ >= 0; }
    int get() const { return number_; }

private:
    int number_;
};

/// Why this thread's last system call failed.
std::error_code last_error();
inline std::string last_error_text() { return last_error().message(); }

}  // namespace ambit::net
