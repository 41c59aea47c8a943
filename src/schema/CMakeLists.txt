find_package(BLAKE3 REQUIRED)

ambit_library(schema CORE
  SOURCES descriptor.cpp field_entry.cpp layout_hash.cpp layouts.cpp preimage.cpp ready_made.cpp
          schema.cpp schema_builder.cpp validation.cpp value_shape.cpp
  USES ambit::wire)
target_link_libraries(ambit_schema PRIVATE BLAKE3::blake3)
