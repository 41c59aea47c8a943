#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ambit/config.hpp"
#include "ambit/server.hpp"
#include "body.hpp"
#include "trace/trace.hpp"

namespace ambit::cli {

/// Plays a trace on a server, one tick of it for each of the server's, over and over.
class Replay {
public:
    /// An empty `class_name` picks the first class with a position other than the players'.
    static Result<Replay> load(const std::filesystem::path& file, const ServerSettings& settings,
                               const std::string& class_name);

    /// Call before each `tick`.
    Status advance(Server& server);

    const trace::Trace& trace() const { return trace_; }
    ClassId class_id() const { return body_.class_id(); }

private:
    Replay(trace::Trace trace, const Body& body);
    Status apply(const trace::Row& row, Server& server);

    trace::Trace trace_;
    Body body_;
    std::vector<EntityId> entity_of_walker_;
    std::vector<EntityId> leaving_;
};

}  // namespace ambit::cli
