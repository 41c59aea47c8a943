#include "config/input_file.hpp"

#include <cerrno>
#include <cmath>
#include <fstream>
#include <iterator>
#include <system_error>

namespace ambit::config {

Error error_in(const std::filesystem::path& file, std::uint32_t line, const std::string& cause) {
    std::string place = file.string();
    if (line != 0) place += ':' + std::to_string(line);
    return {Errc::bad_config, place + ": " + cause};
}

Result<std::string> read_text_file(const std::filesystem::path& file) {
    const auto unreadable = [&](std::error_code cause) {
        return error_in(file, 0, "cannot be read: " + cause.message());
    };
    std::ifstream stream(file, std::ios::binary);
    if (!stream) return unreadable({errno, std::generic_category()});
    try {
        std::string text(std::istreambuf_iterator<char>(stream), {});
        if (text.find('\0') == std::string::npos) return text;
        return error_in(file, 0, "it is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    } catch (const std::ios::failure& failure) {
        return unreadable(failure.code());
    }
}

std::optional<std::int64_t> as_whole(double real) {
    if (std::trunc(real) != real || std::abs(real) >= 0x1p53) return std::nullopt;
    return static_cast<std::int64_t>(real);
}

}  // namespace ambit::config
