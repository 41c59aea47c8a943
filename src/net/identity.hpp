#pragma once

#include "ambit/listen_config.hpp"
#include "net/tls.hpp"

namespace ambit::net {

/// The configured certificate, or else a new one for the key in `state_dir`, which is made on the
/// first start. Either way the pin is written to `state_dir`.
Result<Identity> load_identity(const ListenConfig& config, Date today = Date::clock::now());

/// Gives a self-made identity a new certificate for the same key, if its own is five of its ten
/// days old or is dated after `today`. Connections keep the certificate that they began with.
void renew_if_due(Identity& identity, Date today = Date::clock::now());

}  // namespace ambit::net
