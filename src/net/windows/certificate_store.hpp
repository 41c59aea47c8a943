#pragma once

#include <span>
#include <string>

namespace ambit::net {

/// Why Windows does not trust this as a server's certificate, whatever its names; empty if it does.
/// `links` are all that the server sent, and each is DER.
std::string fault_found_by_windows(const std::string& leaf, std::span<const std::string> links);

}  // namespace ambit::net
