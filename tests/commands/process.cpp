#include "commands/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

namespace ambit::test {

std::string read_text(const std::filesystem::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return text.str();
}

void write_text(const std::filesystem::path& file, const std::string& text) {
    EXPECT_TRUE(std::ofstream(file) << text) << file;
}

Process::Process(std::vector<std::string> command) {
    std::vector<char*> arguments(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
    id_ = fork();
    if (id_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(creat((streams_.path() / "output").c_str(), 0600), STDOUT_FILENO);
        dup2(creat((streams_.path() / "errors").c_str(), 0600), STDERR_FILENO);
        execv(arguments[0], arguments.data());
        _exit(127);
    }
    EXPECT_GT(id_, 0);
    ended_ = id_ < 0;
}

Process::~Process() {
    signal(SIGKILL);
    wait();
}

void Process::signal(int number) const {
    if (!ended_) kill(id_, number);
}

bool Process::reap(int options) {
    ended_ = ended_ || waitpid(id_, &status_, options) == id_;
    return ended_;
}

int Process::wait() {
    reap(0);
    return WIFEXITED(status_) ? WEXITSTATUS(status_) : -WTERMSIG(status_);
}

bool Process::prints(const std::string& text) {
    for (int attempt = 0; attempt < 6000; ++attempt) {
        const bool ended = reap(WNOHANG);
        if (output().find(text) != std::string::npos) return true;
        if (ended) break;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
}

City::City() {
    write_text(dir_.path() / "server.toml", R"(host = "127.0.0.1"
port = 0
tickRate = 30
spawnSpread = 2400
streamingMargin = 20
)");
    write_text(dir_.path() / "schema.toml", R"([class.player]
base = "player"

[class.pedestrian]
rotation = "yaw"

[class.pedestrian.fields]
pos = "position"
yaw = "angle"

[class.vehicle]
base = "vehicle"
seats = 4
)");
}

void City::replace(const std::string& file, const std::string& text,
                   const std::string& with) const {
    std::string contents = read_text(dir_.path() / file);
    const std::size_t at = contents.find(text);
    ASSERT_NE(at, std::string::npos) << file << " has no " << text;
    write_text(dir_.path() / file, contents.replace(at, text.size(), with));
}

}  // namespace ambit::test
