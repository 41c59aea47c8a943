ambit_library(rewind CORE SOURCES hitbox.cpp past.cpp sweeps.cpp USES ambit::interest)
