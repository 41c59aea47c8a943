ambit_library(bunch CORE
  SOURCES body.cpp bunch.cpp codes.cpp collection_payload.cpp draft.cpp field_coder.cpp frames.cpp
          header.cpp loose_draft.cpp receiver.cpp record.cpp verdict.cpp wire_schema.cpp
  USES ambit::schema)
