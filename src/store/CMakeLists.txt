ambit_library(store CORE SOURCES layout.cpp row.cpp store.cpp USES ambit::schema)
