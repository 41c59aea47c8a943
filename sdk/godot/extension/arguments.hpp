// The reverse of to_godot.hpp, which checks every type and range.
#pragma once

#include <memory>
#include <vector>

#include "to_godot.hpp"

namespace ambit::godot {

/// Thrown within a call, and never out of one.
struct Failure {
    ambit_status status = AMBIT_OK;
    std::string message;
};

inline void check(ambit_status status) {
    if (status != AMBIT_OK) throw Failure{status, ambit_error()};
}

struct Parameter {
    const char* name = nullptr;
    Type type = GDEXTENSION_VARIANT_TYPE_NIL;
};

/// Sets a hook to call a method of the object whose instance id is its `user`.
template <class Result, class... Given>
void set_hook(Result (*&hook)(void*, Given...));

/// Converts the arguments of one call, and holds what they point to until it is over.
class Arguments {
public:
    Arguments(const GDExtensionConstVariantPtr* given, const Parameter* parameters)
        : given_(given), parameters_(parameters) {}

    template <class T>
    [[gnu::noinline]] T next() {
        T value{};
        read(*static_cast<const Variant*>(*given_++), value, parameters_++->name);
        return value;
    }

private:
    [[noreturn]] static void refuse(const Variant& given, const char* name, const char* why) {
        String type("");
        ENGINE(VariantGetTypeName, variant_get_type_name)(given.type(), &type);
        const std::string type_name = Variant(GDEXTENSION_VARIANT_TYPE_STRING, &type).text();
        throw Failure{AMBIT_WRONG_TYPE,
                      std::string(name) + " cannot be of type " + type_name + why};
    }

    /// Whether a value of one type will do for another.
    static bool serves(Type given, Type wanted) {
        const bool is_array = given >= GDEXTENSION_VARIANT_TYPE_ARRAY;
        switch (wanted) {
            case GDEXTENSION_VARIANT_TYPE_NIL: return true;
            case GDEXTENSION_VARIANT_TYPE_ARRAY:
            case GDEXTENSION_VARIANT_TYPE_PACKED_INT64_ARRAY: return is_array;
            case GDEXTENSION_VARIANT_TYPE_FLOAT:
                return given == wanted || given == GDEXTENSION_VARIANT_TYPE_INT;
            case GDEXTENSION_VARIANT_TYPE_STRING:
                return given == wanted || given == GDEXTENSION_VARIANT_TYPE_STRING_NAME;
            default: return given == wanted;
        }
    }

    template <class T>
    void read(const Variant& given, T& value, const char* name) {
        if (!serves(given.type(), type_of<T>())) refuse(given, name, "");
        if constexpr (Hook<T>) {
            if (given.as<bool>()) set_hook(value);
        } else if constexpr (Handle<T>) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is a number.
            value = reinterpret_cast<T>(given.as<std::int64_t>());
        } else if constexpr (std::is_pointer_v<T>) {
            if (given.type() == GDEXTENSION_VARIANT_TYPE_NIL) return;
            auto& pointee = keep(std::remove_cvref_t<decltype(*value)>{});
            read(given, pointee, name);
            value = &pointee;
        } else if constexpr (std::is_arithmetic_v<T>) {
            value = number<T>(given, name);
        } else if constexpr (std::same_as<T, ambit_text>) {
            const std::string& text = keep(given.text());
            value = {text.data(), text.size()};
        } else if constexpr (List<T>) {
            const auto list = items<std::remove_cvref_t<decltype(*value.data)>>(given, name);
            value.data = list.data();
            value.size = list.size();
        } else if constexpr (std::ranges::range<T>) {
            read_range(given, value, name);
        } else if constexpr (type_of<T>() == GDEXTENSION_VARIANT_TYPE_DICTIONARY) {
            read_struct(given, value, name);
        } else {
            value = given.as<T>();
        }
    }

    template <class T>
    static T number(const Variant& given, const char* name) {
        if constexpr (std::same_as<T, bool>) {
            return given.as<bool>();
        } else {
            if (given.type() == GDEXTENSION_VARIANT_TYPE_FLOAT)
                return static_cast<T>(given.as<double>());
            const auto whole = given.as<std::int64_t>();
            if constexpr (std::integral<T> && sizeof(T) < sizeof whole) {
                if (!std::in_range<T>(whole))
                    throw Failure{AMBIT_OUT_OF_RANGE, name + (" cannot be " + given.text())};
            }
            return static_cast<T>(whole);
        }
    }

    template <class T>
    std::span<const T> items(const Variant& given, const char* name) {
        if constexpr (std::same_as<T, std::uint8_t>) {
            return given.bytes();
        } else {
            // A Dictionary may hold itself.
            if (++depth_ > depth_max) refuse(given, name, " so deep down");
            std::vector<T>& list = keep(std::vector<T>(given.size()));
            for (std::size_t i = 0; i < list.size(); ++i) {
                Variant item = given.at(i);
                // Only bytes are used in place.
                const bool is_bytes = item.type() == GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
                read(is_bytes ? keep(std::move(item)) : item, list[i], name);
            }
            --depth_;
            return list;
        }
    }

    template <class T>
    void read_range(const Variant& given, T& value, const char* name) {
        const auto list = items<std::ranges::range_value_t<T>>(given, name);
        if constexpr (std::ranges::view<T>) {
            value = list;
        } else {
            if (list.size() != std::size(value)) {
                throw Failure{AMBIT_OUT_OF_RANGE,
                              name + (" must have a size of " + std::to_string(std::size(value)))};
            }
            std::ranges::copy(list, std::begin(value));
        }
    }

    /// Members that are left out keep their defaults.
    void read_struct(const Variant& given, auto& value, const char* name) {
        set_defaults(value);
        const Variant keys = given.call("keys"), parts = given.call("values");
        for (std::size_t i = 0, count = keys.size(); i < count; ++i) {
            const std::string key = keys.at(i).text();
            const Variant& part = keep(parts.at(i));
            bool is_member = false;
            members(value, [&](const char* member, auto&& place) {
                if (key != member) return;
                is_member = true;
                read(part, place, member);
            });
            if (!is_member) throw Failure{AMBIT_BAD_ARGUMENT, name + (" has no key " + key)};
        }
    }

    void read(const Variant& given, ambit_value& value, const char* name) {
        const auto as = [&](ambit_kind kind, auto& member) {
            value.kind = kind;
            read(given, member, name);
        };
        switch (given.type()) {
            case GDEXTENSION_VARIANT_TYPE_NIL: value.kind = AMBIT_NULL; return;
            case GDEXTENSION_VARIANT_TYPE_BOOL: return as(AMBIT_BOOLEAN, value.as.boolean);
            case GDEXTENSION_VARIANT_TYPE_INT: return as(AMBIT_INTEGER, value.as.integer);
            case GDEXTENSION_VARIANT_TYPE_FLOAT: return as(AMBIT_REAL, value.as.real);
            case GDEXTENSION_VARIANT_TYPE_VECTOR3: return as(AMBIT_VEC3, value.as.vec3);
            case GDEXTENSION_VARIANT_TYPE_QUATERNION: return as(AMBIT_QUAT, value.as.quat);
            case GDEXTENSION_VARIANT_TYPE_STRING:
            case GDEXTENSION_VARIANT_TYPE_STRING_NAME: return as(AMBIT_TEXT, value.as.text);
            case GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY: return as(AMBIT_BYTES, value.as.bytes);
            case GDEXTENSION_VARIANT_TYPE_RID:
                value = {AMBIT_ENTITY, {.entity = given.as<ambit_entity>()}};
                return;
            case GDEXTENSION_VARIANT_TYPE_VECTOR2I: {
                const auto [kind, count] = given.as<std::array<std::uint32_t, 2>>();
                if (kind != AMBIT_LIST && kind != AMBIT_MAP) refuse(given, name, "");
                value = {kind, {.count = count}};
                return;
            }
            default: refuse(given, name, "");
        }
    }

    void read(const Variant& given, ambit_rep_value& value, const char* name) {
        const auto as = [&](ambit_rep_kind kind, auto& member) {
            value.kind = kind;
            read(given, member, name);
        };
        switch (given.type()) {
            case GDEXTENSION_VARIANT_TYPE_BOOL: return as(AMBIT_REP_BOOL, value.as.boolean);
            case GDEXTENSION_VARIANT_TYPE_INT: return as(AMBIT_REP_INT, value.as.integer);
            case GDEXTENSION_VARIANT_TYPE_FLOAT: return as(AMBIT_REP_SCALAR, value.as.scalar);
            case GDEXTENSION_VARIANT_TYPE_VECTOR3: return as(AMBIT_REP_VECTOR3, value.as.vec3);
            case GDEXTENSION_VARIANT_TYPE_QUATERNION: return as(AMBIT_REP_QUAT, value.as.quat);
            case GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY:
                return as(AMBIT_REP_BYTES, value.as.bytes);
            default: return as(AMBIT_REP_COLLECTION, value.as.ops);
        }
    }

    template <class T>
    T& keep(T value) {
        auto held = std::make_shared<T>(std::move(value));
        kept_.push_back(held);
        return *held;
    }

    static constexpr int depth_max = 8;

    const GDExtensionConstVariantPtr* given_;
    const Parameter* parameters_;
    std::vector<std::shared_ptr<void>> kept_;
    int depth_ = 0;
};

template <class Result>
constexpr const char* hook_method() {
    if (std::same_as<Result, bool>) return "_veto_hook";
    if (std::same_as<Result, ambit_bytes>) return "_key_of_hook";
    return std::same_as<Result, ambit_entity> ? "_entity_of_hook" : "_leave_hook";
}

/// A method that is missing or fails gives false, no bytes or null. The object must keep the bytes
/// that it gives.
template <class Result, class... Given>
void set_hook(Result (*&hook)(void*, Given...)) {
    hook = [](void* user, Given... given) {
        GDExtensionObjectPtr object = ENGINE(ObjectGetInstanceFromId, object_get_instance_from_id)(
            reinterpret_cast<GDObjectInstanceID>(user));
        const Variant result = Variant(GDEXTENSION_VARIANT_TYPE_OBJECT, static_cast<void*>(&object))
                                   .call(hook_method<Result>(), std::array{to_godot(given)...});
        if constexpr (!std::is_void_v<Result>) {
            if (result.type() != type_of<Result>()) return Result{};
            const GDExtensionConstVariantPtr pointer = &result;
            const Parameter parameter{"the result"};
            return Arguments(&pointer, &parameter).next<Result>();
        }
    };
}

}  // namespace ambit::godot
