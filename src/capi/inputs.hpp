// Checks what C passes in, and converts it. The C++ type says what is meant, since most of C's are
// plain integers. After a failure the result is unspecified.
#pragma once

#include <concepts>
#include <span>
#include <string>
#include <vector>

#include "ambit/c/client.h"
#include "ambit/c/server.h"
#include "ambit/messages.hpp"
#include "ambit/spatial.hpp"
#include "ambit/transport.hpp"
#include "ambit/virtual_entities.hpp"
#include "capi/failure.hpp"

namespace ambit {
struct ClientConfig;
struct ServerConfig;
}  // namespace ambit

namespace ambit::capi {

/// How many low bits of each id are its index.
inline constexpr unsigned field_index_bits = 16, item_index_bits = 16, connection_index_bits = 20;

/// What needs no check, or is converted by the call itself.
template <class T>
ambit_status from_c(const T& given, T& same) {
    same = given;
    return AMBIT_OK;
}

template <class T>
ambit_status from_c(const T* data, std::size_t size, std::span<const T>& list) {
    if (data == nullptr && size != 0) return fail_null("the data of a text or a list");
    list = {data, size};
    return AMBIT_OK;
}

[[gnu::cold]] ambit_status fail_id(Errc code, std::string_view what, std::uint64_t number);

inline ambit_status from_c(ambit_entity number, EntityId& entity) {
    entity = EntityId::from_number(number);
    return entity || number == 0 ? AMBIT_OK : fail_id(Errc::unknown_entity, "entity", number);
}

inline ambit_status from_c(ambit_field number, FieldId& field) {
    field = {{static_cast<std::uint16_t>(number >> field_index_bits)},
             static_cast<std::uint16_t>(number)};
    return AMBIT_OK;
}

inline ambit_status from_c(ambit_vec3 given, Vec3& vector) {
    vector = {given.x, given.y, given.z};
    return AMBIT_OK;
}

ambit_status from_c(ambit_class number, ClassId& class_id);
ambit_status from_c(ambit_match number, MatchId& match);
ambit_status from_c(ambit_group number, GroupId& group);
ambit_status from_c(ambit_item number, ItemId& item);
ambit_status from_c(ambit_call number, CallId& call);
ambit_status from_c(ambit_colshape number, ColshapeId& colshape);
ambit_status from_c(ambit_connection number, ConnectionId& connection);
ambit_status from_c(std::uint32_t number, Seat& seat);
ambit_status from_c(ambit_meta number, Meta& kind);
ambit_status from_c(ambit_delivery number, Delivery& delivery);
ambit_status from_c(ambit_channel number, Channel& channel);
/// 0 means the usual types.
ambit_status from_c(std::uint32_t bits, EntityTypes& types);
/// Any but `AMBIT_OK`.
ambit_status from_c(ambit_status status, Errc& code);
ambit_status from_c(std::int64_t microseconds, Time& time);

ambit_status from_c(ambit_text given, std::string_view& text);
ambit_status from_c(ambit_text given, std::string& text);
ambit_status from_c(ambit_texts given, std::vector<std::string>& texts);
ambit_status from_c(ambit_bytes given, Bytes& bytes);
ambit_status from_c(ambit_ids given, std::vector<EntityId>& entities);

/// A real beyond a float's range becomes infinite, which every field refuses.
float narrowed(double real);
ambit_status from_c(const ambit_value* given, Value& value);
ambit_status from_c(ambit_values given, std::vector<Value>& values);

/// MessagePack. The last two take no bytes as empty.
ambit_status from_c(ambit_bytes given, Data& data);
ambit_status from_c(ambit_bytes given, Args& args);
ambit_status from_c(ambit_bytes given, Data::Members& members);

/// Null is the defaults. Each is defined with its end.
ambit_status from_c(const ambit_client_config* given, ClientConfig& config);
ambit_status from_c(const ambit_server_config* given, ServerConfig& config);

/// Converts each pair in turn, as in `from_c_each(a, to_a, b, to_b)`, up to the first failure.
template <class Given, class Wanted, class... Rest>
ambit_status from_c_each(const Given& given, Wanted& wanted, Rest&&... rest) {
    const ambit_status status = from_c(given, wanted);
    if constexpr (sizeof...(rest) > 0) {
        if (status == AMBIT_OK) return from_c_each(rest...);
    }
    return status;
}

/// For a struct that must start from its `_default` function.
template <class Config>
ambit_status check_defaulted(const Config& config, std::string_view name) {
    if (config.size == sizeof config) return AMBIT_OK;
    return fail(Errc::bad_argument, "start the config from " + std::string(name) + "_default()");
}

/// The core trusts its clock, so C's readings are checked.
class SteadyClock {
public:
    Status advance(Time now);

private:
    Time latest_{};
};

}  // namespace ambit::capi
