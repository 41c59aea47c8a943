// All of Ambit's C++ API. Link `ambit::ambit`.
#pragma once

#include "ambit/binding.hpp"         // IWYU pragma: export
#include "ambit/client_host.hpp"     // IWYU pragma: export
#include "ambit/config.hpp"          // IWYU pragma: export
#include "ambit/saving.hpp"          // IWYU pragma: export
#include "ambit/schema_builder.hpp"  // IWYU pragma: export
#include "ambit/server_host.hpp"     // IWYU pragma: export
#include "ambit/threads.hpp"         // IWYU pragma: export
#include "ambit/tokens.hpp"          // IWYU pragma: export
