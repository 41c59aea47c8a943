ambit_library(store CORE SOURCES collection.cpp dictionary.cpp field_errors.cpp layout.cpp row.cpp store.cpp USES ambit::schema)
