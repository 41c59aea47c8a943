ambit_library(saving CORE SOURCES export.cpp import.cpp USES ambit::server)
