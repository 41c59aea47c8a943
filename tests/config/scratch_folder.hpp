#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "ambit/result.hpp"
#include "support/temp_dir.hpp"

namespace ambit::test {

/// Gives each test an empty folder of its own.
class ScratchFolder : public testing::Test {
protected:
    std::filesystem::path write(const std::string& name, std::string_view text) const {
        std::ofstream(folder / name, std::ios::binary) << text;
        return folder / name;
    }

    /// "loaded", or the message with the folder taken off its start.
    template <class T>
    std::string outcome(const Result<T>& result, Errc code = Errc::bad_config) const {
        if (result) return "loaded";
        const std::string& message = result.error().message;
        EXPECT_EQ(result.error().code, code) << message;
        const std::string start = (folder / "").string();
        return message.starts_with(start) ? message.substr(start.size()) : "no path: " + message;
    }

    TempDir temporary;
    std::filesystem::path folder = temporary.path();
};

/// With a byte-order mark and CRLF, and no end to the last line.
inline std::string as_windows_saves(std::string_view text) {
    if (text.ends_with('\n')) text.remove_suffix(1);
    std::string result = "\xEF\xBB\xBF";
    for (const char c : text) {
        if (c == '\n') result += '\r';
        result += c;
    }
    return result;
}

}  // namespace ambit::test
