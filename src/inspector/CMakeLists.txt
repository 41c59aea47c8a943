ambit_library(inspector SOURCES inspector.cpp USES ambit::server)
