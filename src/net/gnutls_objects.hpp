// Ownership and conversions for GnuTLS's C objects.
#pragma once

#include <gnutls/gnutls.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "net/tls.hpp"

namespace ambit::net {

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

/// These constructors fail only when memory runs out, which ends the program as it does elsewhere.
template <class Handle>
Owned<Handle> make_owned(int (*create)(Handle*), void (*destroy)(Handle)) {
    Handle handle = nullptr;
    if (const int code = create(&handle); code < 0) {
        abort_with({Errc::network, gnutls_strerror(code)});
    }
    return {handle, destroy};
}

struct Credentials {
    Owned<gnutls_certificate_credentials_t> handle =
        make_owned(gnutls_certificate_allocate_credentials, gnutls_certificate_free_credentials);
};

/// GnuTLS only reads through the result.
inline gnutls_datum_t datum_of(std::string_view text) {
    return {reinterpret_cast<unsigned char*>(const_cast<char*>(text.data())),
            static_cast<unsigned>(text.size())};
}

/// Copies and frees what GnuTLS allocated.
inline std::string take(const gnutls_datum_t& datum) {
    std::string text(reinterpret_cast<const char*>(datum.data), datum.size);
    gnutls_free(datum.data);
    return text;
}

Result<std::string> pin_of(const gnutls_datum_t& certificate_der);

}  // namespace ambit::net
