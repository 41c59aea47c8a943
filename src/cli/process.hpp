// What the command asks of the system about its own process.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

#include "ambit/result.hpp"

namespace ambit::cli {

std::filesystem::path program_file();
std::uint32_t process_id();

/// Makes the standard streams write bytes as they are, and a terminal obey escape sequences.
void prepare_output();
bool is_output_a_terminal();
/// 0 if it is not known.
std::size_t terminal_columns();

/// Each WebSocket and download takes one, and a process may start with room for about a thousand.
void allow_most_descriptors();
/// Makes room for a socket for each bot.
Status allow_sockets(std::uint32_t count);

}  // namespace ambit::cli
