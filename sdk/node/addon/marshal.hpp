// Makes a JavaScript function out of a C one, from its signature alone. A last parameter that
// points to something writable is the result, and a failure is thrown.
#pragma once

#include <napi.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <limits>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "members.hpp"

namespace ambit::node {

template <class T, class Pointee = std::remove_const_t<std::remove_pointer_t<T>>>
concept Handle = std::same_as<Pointee, ambit_server> || std::same_as<Pointee, ambit_schema> ||
                 std::same_as<Pointee, ambit_settings>;

template <class T>
concept List = requires(T list) { list.data[list.size]; };

template <class T>
concept Output = std::is_pointer_v<T> && !Handle<T> && !std::same_as<T, void*> &&
                 !std::is_const_v<std::remove_pointer_t<T>>;

/// Throws what the function given to `set_error_factory` makes.
[[noreturn]] inline void fail(Napi::Env env, ambit_status status, const std::string& message) {
    const Napi::FunctionReference& make = *env.GetInstanceData<Napi::FunctionReference>();
    throw Napi::Error(env, make({Napi::Number::New(env, status), Napi::String::New(env, message)}));
}

/// Copies, since what C hands out does not last.
template <class T>
Napi::Value to_script(Napi::Env env, T value) {
    if constexpr (std::is_arithmetic_v<T>) {
        return Napi::Value::From(env, value);
    } else if constexpr (Handle<T>) {
        return to_script(env, reinterpret_cast<std::uintptr_t>(value));
    } else if constexpr (std::same_as<T, ambit_text>) {
        return Napi::String::New(env, value.size == 0 ? "" : value.data, value.size);
    } else if constexpr (std::same_as<T, ambit_bytes>) {
        auto bytes = Napi::Uint8Array::New(env, value.size);
        std::copy_n(value.data, value.size, bytes.Data());
        return bytes;
    } else if constexpr (List<T>) {
        return to_script(env, std::span(value.data, value.size));
    } else if constexpr (std::ranges::range<T>) {
        auto array = Napi::Array::New(env, value.size());
        for (std::uint32_t i = 0; i < value.size(); ++i) array.Set(i, to_script(env, value[i]));
        return array;
    } else if constexpr (std::same_as<T, ambit_value>) {
        switch (value.kind) {
            case AMBIT_BOOLEAN: return to_script(env, value.as.boolean);
            case AMBIT_INTEGER: return to_script(env, value.as.integer);
            case AMBIT_REAL: return to_script(env, value.as.real);
            case AMBIT_VEC3: return to_script(env, value.as.vec3);
            case AMBIT_QUAT: return to_script(env, value.as.quat);
            case AMBIT_TEXT: return to_script(env, value.as.text);
            case AMBIT_BYTES: return to_script(env, value.as.bytes);
            default: return to_script(env, value.as.entity);
        }
    } else {
        auto object = Napi::Object::New(env);
        members(value, [&](const char* key, auto part) { object.Set(key, to_script(env, part)); });
        return object;
    }
}

/// Converts the arguments of one call, and holds what they point to until it is over. A pointer or
/// a list may be a typed array, whose memory C then uses in place.
class Arguments {
public:
    template <class T>
    void read(Napi::Value given, T& value, const char* name = "an argument") {
        if constexpr (std::same_as<T, bool>) {
            expect(given.IsBoolean(), given, name, "a boolean");
            value = given.As<Napi::Boolean>();
        } else if constexpr (std::is_arithmetic_v<T>) {
            value = number<T>(given, name);
        } else if constexpr (Handle<T>) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is a number.
            value = reinterpret_cast<T>(number<std::uintptr_t>(given, name));
        } else if constexpr (std::same_as<T, void*>) {
            value = given.IsExternal() ? given.As<Napi::External<void>>().Data()
                                       : memory_of(given, name).data();
        } else if constexpr (std::is_pointer_v<T>) {
            value = items<std::remove_cvref_t<decltype(*value)>>(given, name).data();
        } else if constexpr (std::same_as<T, ambit_text>) {
            value = text(given, name);
        } else if constexpr (List<T>) {
            const auto list = items<std::remove_cvref_t<decltype(*value.data)>>(given, name);
            value = {list.data(), list.size()};
        } else {
            expect(given.IsObject(), given, name, "an object");
            read_object(given.As<Napi::Object>(), value);
        }
    }

private:
    static void expect(bool met, Napi::Value given, const char* name, const char* expected) {
        if (!met) fail(given.Env(), AMBIT_WRONG_TYPE, std::string(name) + " must be " + expected);
    }

    template <class T>
    static T number(Napi::Value given, const char* name) {
        double real = 0;
        expect(napi_get_value_double(given.Env(), given, &real) == napi_ok, given, name,
               "a number");
        if constexpr (std::integral<T>) {
            constexpr double exact_max = 0x1p53 - 1;
            constexpr double min = std::max<double>(std::numeric_limits<T>::min(), -exact_max);
            constexpr double max =
                std::min(static_cast<double>(std::numeric_limits<T>::max()), exact_max);
            if (std::trunc(real) != real || real < min || real > max) {
                fail(given.Env(), AMBIT_OUT_OF_RANGE,
                     std::string(name) + " must be a whole number from " +
                         std::to_string(static_cast<T>(min)) + " to " +
                         std::to_string(static_cast<T>(max)) + ", not " +
                         given.ToString().Utf8Value());
            }
        }
        return static_cast<T>(real);
    }

    ambit_text text(Napi::Value given, const char* name) {
        const std::span room = std::span(short_texts_).subspan(short_texts_used_);
        std::size_t size = 0;
        expect(napi_get_value_string_utf8(given.Env(), given, room.data(), room.size(), &size) ==
                   napi_ok,
               given, name, "a string");
        // It stops short of a character that would not fit, and of its closing zero.
        constexpr std::size_t character_bytes_max = 4;
        if (size + character_bytes_max < room.size()) {
            short_texts_used_ += size;
            return {room.data(), size};
        }
        const std::string& whole = keep(given.As<Napi::String>().Utf8Value());
        return {whole.data(), whole.size()};
    }

    static std::span<std::byte> memory_of(Napi::Value given, const char* name) {
        expect(given.IsTypedArray(), given, name, "a typed array");
        void* data = nullptr;
        napi_get_typedarray_info(given.Env(), given, nullptr, nullptr, &data, nullptr, nullptr);
        return {static_cast<std::byte*>(data), given.As<Napi::TypedArray>().ByteLength()};
    }

    template <class T>
    std::span<const T> items(Napi::Value given, const char* name) {
        if (!given.IsArray()) {
            const std::span<std::byte> memory = memory_of(given, name);
            return {reinterpret_cast<const T*>(memory.data()), memory.size() / sizeof(T)};
        }
        const auto array = given.As<Napi::Array>();
        std::vector<T>& list = keep(std::vector<T>(array.Length()));
        for (std::uint32_t i = 0; i < list.size(); ++i) read(array.Get(i), list[i], name);
        return list;
    }

    void read_object(Napi::Object given, auto& value) {
        members(value, [&](const char* key, auto& part) { read(given.Get(key), part, key); });
    }

    /// A value is `{kind, as}`, since a number could be of several kinds.
    void read_object(Napi::Object given, ambit_value& value) {
        read(given.Get("kind"), value.kind);
        const Napi::Value held = given.Get("as");
        switch (value.kind) {
            case AMBIT_BOOLEAN: return read(held, value.as.boolean);
            case AMBIT_INTEGER: return read(held, value.as.integer);
            case AMBIT_REAL: return read(held, value.as.real);
            case AMBIT_VEC3: return read(held, value.as.vec3);
            case AMBIT_QUAT: return read(held, value.as.quat);
            case AMBIT_TEXT: return read(held, value.as.text);
            case AMBIT_BYTES: return read(held, value.as.bytes);
            default: return read(held, value.as.entity);
        }
    }

    template <class T>
    T& keep(T value) {
        auto held = std::make_shared<T>(std::move(value));
        kept_.push_back(held);
        return *held;
    }

    std::vector<std::shared_ptr<void>> kept_;
    std::array<char, 128> short_texts_{};
    std::size_t short_texts_used_ = 0;
};

template <class... Parameters>
Napi::Value call(ambit_status (*function)(Parameters...), const Napi::CallbackInfo& info) {
    using Last = std::tuple_element_t<sizeof...(Parameters) - 1, std::tuple<Parameters...>>;
    std::conditional_t<Output<Last>, std::remove_pointer_t<Last>, bool> result{};
    Arguments arguments;
    std::size_t place = 0;
    const auto next = [&]<class T>(T value) {
        if constexpr (Output<T>) {
            value = &result;
        } else {
            arguments.read(info[place++], value);
        }
        return value;
    };
    // Braces evaluate in order.
    const ambit_status status = std::apply(function, std::tuple{next(Parameters{})...});
    if (status != AMBIT_OK) fail(info.Env(), status, ambit_error());
    return Output<Last> ? to_script(info.Env(), result) : info.Env().Undefined();
}

}  // namespace ambit::node
