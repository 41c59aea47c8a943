// The project's real programs, run as a user would run them.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/temp_dir.hpp"

namespace ambit::test {

std::string read_text(const std::filesystem::path& file);
void write_text(const std::filesystem::path& file, const std::string& text);

/// A child process. It is killed when this is destroyed, or if the test dies.
class Process {
public:
    explicit Process(std::vector<std::string> command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    void signal(int number) const;
    /// The exit code, or minus the signal that ended it.
    int wait();
    /// False if the process ends, or a minute passes, before it prints this.
    [[nodiscard]] bool prints(const std::string& text);

    std::string output() const { return read_text(streams_.path() / "output"); }
    std::string errors() const { return read_text(streams_.path() / "errors"); }

private:
    bool reap(int options);

    TempDir streams_;
    pid_t id_ = -1;
    bool ended_ = false;
    int status_ = 0;
};

/// The folder of a server with no resources, which listens on free ports.
class City {
public:
    City();

    std::string dir() const { return dir_.path(); }
    void replace(const std::string& file, const std::string& text, const std::string& with) const;

private:
    TempDir dir_;
};

}  // namespace ambit::test
