// A server and its clients joined in memory, all through the C interface.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "ambit/ambit.h"

namespace ambit::test {

/// Fails the test, with the library's message, after a failure.
void ok(ambit_status status);

/// What a call gives through its last parameter.
template <class Out, class Call, class... Given>
Out got(Call call, Given... given) {
    Out out{};
    ok(call(given..., &out));
    return out;
}

inline ambit_text text(const char* string) { return ambit_text_of(string); }
inline std::string str(ambit_text text) { return {text.data, text.data + text.size}; }
template <class List>
auto listed(List list) {
    return std::vector(list.data, list.data + list.size);
}

inline ambit_value c_int(std::int64_t value) { return {AMBIT_INTEGER, {.integer = value}}; }
inline ambit_value c_string(const char* value) { return {AMBIT_TEXT, {.text = text(value)}}; }
inline ambit_value c_point(float x, float y) { return {AMBIT_VEC3, {.vec3 = {x, y, 0}}}; }
inline ambit_value c_entity(ambit_entity entity) { return {AMBIT_ENTITY, {.entity = entity}}; }
inline ambit_value c_list(std::size_t count) { return {AMBIT_LIST, {.count = count}}; }
inline ambit_value c_map(std::size_t count) { return {AMBIT_MAP, {.count = count}}; }

/// It lasts until the next call.
ambit_bytes packed(const std::vector<ambit_value>& tokens);
/// Like JSON; "absent" for no bytes.
std::string shown(ambit_bytes data);

/// A player, a vehicle, a marker, and a crate with a field of most types.
ambit_schema* make_c_schema();

class CRig {
public:
    struct Guest {
        ambit_client* client = nullptr;
        ambit_connection connection = 0;
        ambit_entity player = 0;
    };

    /// It destroys the schema.
    explicit CRig(const ambit_server_config& config = ambit_server_config_default(),
                  ambit_schema* classes = make_c_schema());
    CRig(const CRig&) = delete;
    CRig& operator=(const CRig&) = delete;
    ~CRig();

    Guest join(const ambit_client_config* config = nullptr);
    void step(int ticks = 4);
    ambit_field field(const char* class_name, const char* name) const;
    ambit_entity spawn(const char* class_name, float x = 0) const;
    void set(ambit_entity entity, ambit_field field, const ambit_value& value) const;
    /// These two take all events, and give those of one kind.
    std::vector<ambit_server_event> events(ambit_server_event_kind kind) const;
    static std::vector<ambit_client_event> events(const Guest& guest, ambit_client_event_kind kind);

    ambit_schema* schema;
    ambit_server* server = nullptr;
    std::vector<Guest> guests;
    std::int64_t now = 0;
};

}  // namespace ambit::test
