// How the API spells each enumerator.
#pragma once

#include <string_view>

#include "ambit/server_host.hpp"
#include "inspector/explanation.hpp"
#include "inspector/measurements.hpp"

namespace ambit::inspector {

std::string_view name_of(Reason reason);
std::string_view name_of(Progress progress);
std::string_view name_of(Expense expense);
std::string_view name_of(Phase phase);
std::string_view name_of(Condition condition);
std::string_view name_of(Meta kind);
std::string_view name_of(Transport transport);

}  // namespace ambit::inspector
