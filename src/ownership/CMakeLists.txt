ambit_library(ownership CORE SOURCES migration.cpp owners.cpp USES ambit::interest)
