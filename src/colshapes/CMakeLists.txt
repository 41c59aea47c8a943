find_package(absl REQUIRED)

ambit_library(colshapes CORE SOURCES colshapes.cpp volume.cpp USES ambit::interest absl::btree absl::inlined_vector)
