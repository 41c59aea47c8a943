#pragma once

namespace ambit::cli {

/// From now on, SIGINT and SIGTERM only make `interrupted` true.
void catch_interrupts();
bool interrupted();

}  // namespace ambit::cli
