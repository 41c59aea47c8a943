ambit_library(world CORE SOURCES ground_plane.cpp matches.cpp world.cpp USES ambit::store)
