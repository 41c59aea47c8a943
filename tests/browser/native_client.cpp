// A native player of the server in a folder, for the browser tests. It reads a command from each
// line of its input, and answers with one line of JSON: what it then sees.
//
//     connect         starts a new connection
//     move ID X Y     writes an entity's position
//     call NAME TEXT  calls the server
//     look            does nothing
#include <poll.h>
#include <unistd.h>

#include <exception>
#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>

#include "ambit/client_host.hpp"
#include "ambit/config.hpp"

namespace {

using namespace ambit;

class NativePlayer {
public:
    explicit NativePlayer(const char* dir)
        : settings_(load_server_settings(dir).value()), host_(connect()) {}

    void step() {
        host_.wait_for_tick();
        while (const auto event = client().next_event()) handle(*event);
        host_.tick();
    }

    void obey(const std::string& line) {
        std::istringstream words(line);
        std::string command;
        words >> command;
        if (command == "connect") {
            host_ = connect();
        } else if (command == "move") {
            std::uint64_t number = 0;
            Vec3 place;
            words >> number >> place.x >> place.y;
            const EntityId entity = EntityId::from_number(number);
            client().set(entity, position_of(entity), place).check();
        } else if (command == "call") {
            std::string name;
            std::string text;
            words >> name >> text;
            client().call(name, {text}).value();
        } else if (command != "look") {
            throw std::invalid_argument("unknown command: " + line);
        }
    }

    Data view() {
        Data::Members entities;
        for (const EntityId entity : client().entities()) {
            entities.emplace_back(std::to_string(entity.number()), describe(entity));
        }
        const bool is_closed = client().state() == ClientState::closed;
        return Data::object({{"id", client().player().number()},
                             {"entities", Data::object(entities)},
                             {"answers", Data::list(answers_)},
                             {"closed", is_closed ? describe(client().close_reason()) : Data()}});
    }

private:
    Client& client() { return host_.client(); }

    ClientHost connect() const {
        ConnectConfig server{.pin_file = settings_.listen.pin_file()};
        std::ifstream(settings_.listen.state_dir / "server.port") >> server.port;
        return ClientHost::connect(settings_.schema, server).value();
    }

    void handle(const ClientEvent& event) {
        if (event.kind == ClientEvent::Kind::call) {
            client().answer(event.call, Data::list({"native", event.args.at(0)})).check();
        } else if (event.kind == ClientEvent::Kind::call_result) {
            answers_.push_back(event.value ? *event.value : describe(event.error));
        }
    }

    Field<Vec3> position_of(EntityId entity) {
        const Schema& schema = settings_.schema;
        return schema.field<Vec3>(schema.info(client().class_of(entity).value()).name, "pos")
            .value();
    }

    Data describe(EntityId entity) {
        const Vec3 place = client().confirmed(entity, position_of(entity)).value();
        return Data::object({{"x", double{place.x}},
                             {"y", double{place.y}},
                             {"dimension", client().dimension(entity).value()},
                             {"owner", client().net_owner(entity).value().number()},
                             {"parent", client().parent(entity).value().number()}});
    }

    static Data describe(const Error& error) {
        return Data::object({{"code", name_of(error.code)}, {"message", error.message}});
    }

    ServerSettings settings_;
    ClientHost host_;
    Data::List answers_;
};

/// The next command is sent only after the answer to the last, so none hides in `std::cin`'s
/// buffer.
bool has_input() {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
    return poll(&input, 1, 0) > 0;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) throw std::invalid_argument("usage: browser-tests-native DIR");
    NativePlayer player(argv[1]);
    for (std::string line;; player.step()) {
        if (!has_input()) continue;
        if (!std::getline(std::cin, line)) return 0;
        player.obey(line);
        std::cout << player.view().to_string() << '\n' << std::flush;
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
