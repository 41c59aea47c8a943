#pragma once

#include "ambit/bunch_session.hpp"

namespace ambit::bunch {

/// What a stock receiver makes of a bunch that has decoded, given its object's window. If it is
/// `applied`, the window takes its token.
inline Outcome admit(const Header& header, AckWindow& window) {
    if (header.result_id <= window.latest) return Outcome::stale;
    if (!header.is_full && header.base_id != window.latest) return Outcome::needs_full;
    window.record(header.result_id);
    return Outcome::applied;
}

}  // namespace ambit::bunch
