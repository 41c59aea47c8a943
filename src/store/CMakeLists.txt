ambit_library(store CORE SOURCES blend.cpp collection.cpp dictionary.cpp field_errors.cpp item_places.cpp layout.cpp row.cpp store.cpp USES ambit::schema)
ambit_keep_inlining(store)
ambit_keep_scalar(store)
