// Ownership and conversions for OpenSSL's C objects.
#pragma once

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <memory>
#include <string>
#include <string_view>

#include "net/tls.hpp"

namespace ambit::net {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// The first reason that OpenSSL has noted on this thread. It forgets them all.
inline std::string take_openssl_error() {
    const char* reason = ERR_reason_error_string(ERR_get_error());
    ERR_clear_error();
    return reason != nullptr ? reason : "OpenSSL gives no reason";
}

/// For a call that fails only when memory runs out, which ends the program as it does elsewhere.
inline void insist(bool succeeded) {
    if (!succeeded) abort_with({Errc::network, take_openssl_error()});
}

template <class T>
Owned<T> make_owned(T* made, void (*destroy)(T*)) {
    insist(made != nullptr);
    return {made, destroy};
}

inline const unsigned char* octets_of(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

/// The DER form that one of OpenSSL's `i2d_` functions writes; empty if it fails.
template <class T>
std::string der_of(const T* object, int (*encode)(const T*, unsigned char**)) {
    unsigned char* bytes = nullptr;
    const int size = encode(object, &bytes);
    if (size <= 0) return "";
    std::string der(bytes, bytes + size);
    OPENSSL_clear_free(bytes, size);
    return der;
}

struct Credentials {
    Credentials();

    Owned<SSL_CTX> context;
    /// Windows judges the chain, and not the context's own store.
    bool asks_system = false;
};

Result<std::string> pin_of(const X509* certificate);

}  // namespace ambit::net
