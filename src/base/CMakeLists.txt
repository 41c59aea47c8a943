ambit_library(base CORE SOURCES cell_key.cpp result.cpp)
