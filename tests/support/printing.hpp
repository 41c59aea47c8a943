// Makes the library's values readable in a failed test's message.
#pragma once

#include <ostream>

#include "ambit/types.hpp"

namespace ambit {

inline std::ostream& operator<<(std::ostream& out, EntityId id) {
    return out << '#' << id.index << '.' << id.generation;
}
inline std::ostream& operator<<(std::ostream& out, Vec3 v) {
    return out << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}
inline std::ostream& operator<<(std::ostream& out, Quat q) {
    return out << '(' << q.x << ", " << q.y << ", " << q.z << ", " << q.w << ')';
}
inline std::ostream& operator<<(std::ostream& out, Errc code) { return out << name_of(code); }

}  // namespace ambit
