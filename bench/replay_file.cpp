#include "replay_file.hpp"

#include <fstream>

#include "stage.hpp"

namespace ambit::bench {
namespace {

/// The bodies that differ from `known`, which then has them.
Data changed_rows(std::span<const Body> bodies, std::vector<Body>& known) {
    std::vector<std::int32_t> rows;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const Body& body = bodies[i];
        if (std::exchange(known[i], body) == body) continue;
        rows.insert(rows.end(), {static_cast<std::int32_t>(i), body.x_cm, body.y_cm, body.z_cm,
                                 body.yaw, body.health, body.state, body.model});
    }
    return Bytes(reinterpret_cast<const std::uint8_t*>(rows.data()), std::span(rows).size_bytes());
}

Data uplink_rows(const Uplink& uplink) {
    Data::List rows;
    for (const Uplink::Message& message : uplink.messages()) {
        rows.push_back(
            Data::list({message.client, static_cast<int>(message.channel), uplink.bytes(message)}));
    }
    return Data::list(rows);
}

}  // namespace

Status write_replay_file(const std::filesystem::path& path, Workload& workload,
                         const Recording& recording) {
    const ActorClass actor = ActorClass::declare(workload.shape());
    Stage stage(actor, workload);
    stage.start_server(std::nullopt);
    std::vector<Body> known(workload.bodies().size());
    const Data bodies = changed_rows(workload.bodies(), known);
    Data::List ticks;
    for (std::size_t i = 0; i < recording.output_hashes.size(); ++i) {
        stage.prepare_tick();
        Data::List downlink;
        std::size_t bytes_sent = 0;
        for (const Outgoing& message : stage.run_tick(recording.uplinks[i]).messages) {
            bytes_sent += message.bytes.size();
            if (message.connection != stage.connections().front()) continue;
            downlink.push_back(Data::list({static_cast<int>(message.channel), message.bytes}));
        }
        ticks.push_back(Data::object({{"time", stage.now().count()},
                                      {"playing", stage.playing()},
                                      {"measuring", stage.measuring()},
                                      {"changes", changed_rows(workload.bodies(), known)},
                                      {"uplink", uplink_rows(recording.uplinks[i])},
                                      {"downlink", Data::list(downlink)},
                                      {"bytesSent", bytes_sent}}));
    }
    const WorkloadShape shape = workload.shape();
    Data::List checked;
    for (const std::uint32_t player : checked_players(shape)) checked.emplace_back(player);
    const Data replay = Data::object({{"descriptor", Bytes(actor.schema.descriptor())},
                                      {"players", shape.players},
                                      {"sideCm", shape.side_m * 100},
                                      {"rangeCm", shape.range_cm},
                                      {"checked", Data::list(checked)},
                                      {"bodies", bodies},
                                      {"ticks", Data::list(ticks)}});
    const Bytes packed = replay.msgpack();
    std::ofstream file(path, std::ios::binary);
    file.write(reinterpret_cast<const char*>(packed.data()),
               static_cast<std::streamsize>(packed.size()));
    if (file.flush()) return {};
    return Error{Errc::bad_config, "cannot write " + path.string()};
}

}  // namespace ambit::bench
