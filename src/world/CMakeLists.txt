find_package(absl REQUIRED)

ambit_library(world CORE SOURCES families.cpp following.cpp ground_plane.cpp matches.cpp numbering.cpp
  world.cpp
  USES ambit::store absl::flat_hash_map)
