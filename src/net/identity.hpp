#pragma once

#include "ambit/listen_config.hpp"
#include "net/tls.hpp"

namespace ambit::net {

/// The configured certificate, or else a new one for the key in `state_dir`, which is made on the
/// first start. Either way the pin is written to `state_dir`.
Result<Identity> load_identity(const ListenConfig& config);

}  // namespace ambit::net
