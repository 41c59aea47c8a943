ambit_library(ownership CORE SOURCES owners.cpp USES ambit::interest)
