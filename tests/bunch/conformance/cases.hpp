#pragma once

#include <istream>
#include <ostream>

namespace ambit::conformance {

/// Runs a file of vectors. Reports a line for each case that fails, and then "N passed, N failed".
/// A case that is misspelled fails, and a file that holds no cases counts as one failure.
bool run_cases(std::istream& file, std::ostream& report);

}  // namespace ambit::conformance
