// Fields and metadata as short lines of text. However large the value, the line is not.
#pragma once

#include <string>

#include "ambit/server.hpp"

namespace ambit::inspector {

/// The entity must have the field.
std::string field_text(const Server& server, EntityId entity, FieldId field);
std::string data_text(const Data& data);
/// Cut short if need be, and with no control characters.
std::string excerpt(std::string_view text);

}  // namespace ambit::inspector
