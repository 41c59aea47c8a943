// Makes a C function out of a C++ one. The C++ signature drives it all: its first parameter says
// what the handle must be and allow, the others how each argument is checked and converted, and its
// result what becomes the status and the output.
#pragma once

#include <functional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "capi/handles.hpp"
#include "capi/outputs.hpp"

namespace ambit::capi {

/// Says what the first parameter of a forwarded function means: `Owner` is the handle's object,
/// and `reach(owner)` gives the subject, or null having set a `not_allowed` error.
template <class Subject>
struct Reach {
    using Owner = std::remove_const_t<Subject>;
    static Subject* reach(Owner& owner) { return &owner; }
};

namespace forwarding {

/// What holds a converted argument during the call.
template <class Parameter>
struct Held : std::type_identity<Parameter> {};
template <>
struct Held<Values> : std::type_identity<std::vector<Value>> {};
template <>
struct Held<std::span<const EntityId>> : std::type_identity<std::vector<EntityId>> {};

template <class Self, class... Parameters>
struct Shape {
    using Subject = Self;
    using Arguments = std::tuple<typename Held<std::remove_cvref_t<Parameters>>::type...>;
};

template <class R, class Self, class... Parameters>
Shape<Self, Parameters...> shape_of(R (Self::*)(Parameters...));
template <class R, class Self, class... Parameters>
Shape<const Self, Parameters...> shape_of(R (Self::*)(Parameters...) const);
template <class R, class Self, class... Parameters>
Shape<Self, Parameters...> shape_of(R (*)(Self&, Parameters...));
template <class Lambda>
    requires std::is_class_v<Lambda>
auto shape_of(Lambda lambda) -> decltype(shape_of(+lambda));

/// Gives `finish(owner, call)`, where `call()` runs the function on the converted arguments.
template <class Function, class Finish, class... Given>
ambit_status prepare(const void* handle, Function function, Finish finish, const Given&... given) {
    using Signature = decltype(shape_of(function));
    using Way = Reach<typename Signature::Subject>;
    auto* owner = find<typename Way::Owner>(handle);
    if (owner == nullptr) return AMBIT_BAD_ARGUMENT;
    auto* subject = Way::reach(*owner);
    if (subject == nullptr) return AMBIT_NOT_ALLOWED;
    return std::apply(
        [&](auto&&... argument) {
            ambit_status status = AMBIT_OK;
            ((status = status == AMBIT_OK ? from_c(given, argument) : status), ...);
            if (status != AMBIT_OK) return status;
            return finish(*owner, [&] { return std::invoke(function, *subject, argument...); });
        },
        typename Signature::Arguments());
}

template <class T>
inline constexpr bool is_result = false;
template <class T>
inline constexpr bool is_result<Result<T>> = true;

}  // namespace forwarding

/// For a member function or a lambda that gives a `Status`, an `ambit_status` or nothing.
template <class Function, class... Given>
ambit_status run(const void* handle, Function function, const Given&... given) {
    const auto finish = [](auto& /*owner*/, auto call) -> ambit_status {
        if constexpr (std::is_void_v<decltype(call())>) {
            call();
            return AMBIT_OK;
        } else if constexpr (std::same_as<decltype(call()), Status>) {
            return report(call());
        } else {
            return call();
        }
    };
    return forwarding::prepare(handle, function, finish, given...);
}

/// For one that gives a value or a `Result`.
template <class Out, class Function, class... Given>
ambit_status give(Out* out, const void* handle, Function function, const Given&... given) {
    const auto finish = [out](auto& owner, auto call) -> ambit_status {
        if (out == nullptr) return fail_null("the output");
        auto result = call();
        if constexpr (forwarding::is_result<decltype(result)>) {
            if (!result) return fail(result.error());
            owner.outputs.put(std::move(*result), *out);
        } else {
            owner.outputs.put(std::move(result), *out);
        }
        return AMBIT_OK;
    };
    return forwarding::prepare(handle, function, finish, given...);
}

}  // namespace ambit::capi
