ambit_library(bunch CORE
  SOURCES body.cpp bunch.cpp collection_payload.cpp draft.cpp field_coder.cpp frames.cpp header.cpp
          receiver.cpp record.cpp verdict.cpp wire_schema.cpp
  USES ambit::schema)
