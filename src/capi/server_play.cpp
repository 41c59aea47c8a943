// A server's steps, and its questions about the past.
#include "capi/server_object.hpp"

namespace ambit::capi {
namespace {

Result<ambit_step> open_next_step(ServerObject& self) {
    if (!self.allows(Access::change)) return Error{Errc::not_allowed, ambit_error()};
    return self.step.replace(self.server->next_step());
}

ambit_status write_in_step(ServerObject& self, FieldId field, const Value& value) {
    return self.allows(Access::change) ? report(self.step.set(field, value))
                                       : ambit_status{AMBIT_NOT_ALLOWED};
}

Result<ambit_hits> cast_ray(ServerObject& self, EntityId player, std::int64_t view_time,
                            Vec3 origin, Vec3 direction, float distance, EntityTypes types) {
    const auto hits =
        self.server->raycast({player, Time(view_time)}, origin, direction, distance, types);
    if (!hits) return hits.error();
    self.hits.clear();
    for (const Hit& hit : *hits)
        self.hits.push_back({c_id(hit.entity), hit.distance, c_vec3(hit.point)});
    return ambit_hits{self.hits.data(), self.hits.size()};
}

}  // namespace
}  // namespace ambit::capi

using namespace ambit;
using namespace ambit::capi;

ambit_status ambit_server_next_step(ambit_server* server, ambit_step* step) {
    return give(step, server, open_next_step);
}

ambit_status ambit_server_step_get(ambit_server* server, ambit_field field, ambit_value* value) {
    const auto get = [](ServerObject& self, FieldId of) { return self.step.get(of); };
    return give(value, server, get, field);
}

ambit_status ambit_server_step_set(ambit_server* server, ambit_field field,
                                   const ambit_value* value) {
    return run(server, write_in_step, field, value);
}

ambit_status ambit_server_seen(ambit_server* server, ambit_entity player, int64_t view_time,
                               ambit_entity entity, ambit_field field, ambit_value* value) {
    const auto get = [](const Server& self, EntityId viewer, std::int64_t time, EntityId id,
                        FieldId of) { return self.seen_value({viewer, Time(time)}, id, of); };
    return give(value, server, get, player, view_time, entity, field);
}

ambit_status ambit_server_seen_in_range(ambit_server* server, ambit_entity player,
                                        int64_t view_time, ambit_vec3 centre, float range,
                                        uint32_t types, ambit_ids* entities) {
    const auto find = [](const Server& self, EntityId viewer, std::int64_t time, Vec3 around,
                         float within, EntityTypes wanted) {
        return self.seen_in_range({viewer, Time(time)}, around, within, wanted);
    };
    return give(entities, server, find, player, view_time, centre, range, types);
}

ambit_status ambit_server_raycast(ambit_server* server, ambit_entity player, int64_t view_time,
                                  ambit_vec3 origin, ambit_vec3 direction, float distance,
                                  uint32_t types, ambit_hits* hits) {
    return give(hits, server, cast_ray, player, view_time, origin, direction, distance, types);
}
