ambit_library(world CORE SOURCES ground_plane.cpp world.cpp USES ambit::store)
