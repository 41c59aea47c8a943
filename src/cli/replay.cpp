#include "replay.hpp"

#include <fmt/core.h>

namespace ambit::cli {
namespace {

const std::string& default_class(const ServerSettings& settings) {
    for (const ClassInfo& info : settings.schema.classes()) {
        if (!info.position || info.is_virtual()) continue;
        if (info.name != settings.server.player_class) return info.name;
    }
    return settings.server.player_class;
}

}  // namespace

Replay::Replay(trace::Trace trace, const Body& body)
    : trace_(std::move(trace)), body_(body), entity_of_walker_(trace_.walker_count()) {}

Result<Replay> Replay::load(const std::filesystem::path& file, const ServerSettings& settings,
                            const std::string& class_name) {
    const std::string& name = class_name.empty() ? default_class(settings) : class_name;
    const auto body = Body::of(settings.schema, name, settings.server.up_axis);
    if (!body) return Error{body.error().code, "--trace-class: " + body.error().message};
    if (settings.schema.info(body->class_id()).is_virtual()) {
        return Error{Errc::bad_config, "--trace-class: class " + name + " is for virtual entities"};
    }
    auto trace = trace::load(file);
    if (!trace) return trace.error();

    // Found now, rather than with players connected.
    for (const trace::Row& row : trace->rows) {
        const Vec3 position = body->convert(row.position);
        if (body->clamp(position) == position) continue;
        return Error{
            Errc::out_of_range,
            fmt::format("{}: id {} at tick {} is outside the position range of class {}",
                        file.string(), trace->walker_ids[row.walker],
                        trace->first_file_tick + static_cast<std::int64_t>(row.tick), name)};
    }
    return Replay(std::move(*trace), *body);
}

Status Replay::advance(Server& server) {
    for (const EntityId entity : leaving_) server.destroy(entity).check();
    leaving_.clear();
    for (const trace::Row& row : trace_.frame(server.last_tick() % trace_.tick_count())) {
        if (Status applied = apply(row, server); !applied) return applied;
    }
    return {};
}

Status Replay::apply(const trace::Row& row, Server& server) {
    EntityId& entity = entity_of_walker_[row.walker];
    if (row.first) {
        const auto spawned = server.spawn(body_.class_id());
        if (!spawned) return spawned.error();
        entity = *spawned;
    }
    if (row.last) leaving_.push_back(entity);
    if (const auto rotation = body_.rotation()) {
        Status turned = server.set_value(entity, *rotation, body_.facing(row.yaw));
        if (!turned) return turned;
    }
    return server.set(entity, body_.position(), body_.convert(row.position));
}

}  // namespace ambit::cli
