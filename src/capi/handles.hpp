// A C handle is a slot and a generation in one table, disguised as a pointer. It is never followed,
// so no value of it can crash the library.
#pragma once

#include <memory>
#include <string_view>

#include "capi/failure.hpp"

namespace ambit::capi {

/// What a handle names. Each type has `static constexpr HandleType type`, known by its address.
class Object {
public:
    Object() = default;
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    virtual ~Object() = default;
};

struct HandleType {
    std::string_view name;
};

/// These two give null, having set the error, if the table is full or has no such handle.
void* add_handle(std::unique_ptr<Object> object, const HandleType& type);
Object* find_handle(const void* handle, const HandleType& type);
/// Destroys the object. A null handle is no failure.
ambit_status destroy_handle(const void* handle, const HandleType& type);

/// If this gives null, return `AMBIT_BAD_ARGUMENT`.
template <class T>
T* find(const void* handle) {
    return static_cast<T*>(find_handle(handle, T::type));
}

/// `handle` must not be null.
template <class T, class Handle>
ambit_status hand_out(std::unique_ptr<T> object, Handle** handle) {
    void* added = add_handle(std::move(object), T::type);
    if (added == nullptr) return AMBIT_FULL;
    *handle = static_cast<Handle*>(added);
    return AMBIT_OK;
}

}  // namespace ambit::capi
