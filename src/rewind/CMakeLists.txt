ambit_library(rewind CORE SOURCES hitbox.cpp past.cpp USES ambit::interest)
