// A container's element as one string of bytes, which can be kept, compared and hashed: the key if
// there is one, then each leaf. A flat leaf is its bytes, and text is its length and its bytes.
#pragma once

#include <string>
#include <string_view>

#include "ambit/change_tracker.hpp"

namespace ambit::binding {

std::string image_of(const BoundMember& member, Container::Element element);
/// The image of an element that held this item. A map's key must be one that travels.
std::string image_of(const BoundMember& member, Values item);
/// The same as comparing with `image_of`, but it builds nothing.
bool has_image(const BoundMember& member, Container::Element element, std::string_view image);
/// What tells an element from the others: its key in a map, and elsewhere all of it.
std::string_view identity_in(const BoundMember& member, std::string_view image);

}  // namespace ambit::binding
