ambit_library(base CORE SOURCES result.cpp)
