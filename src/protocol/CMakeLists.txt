ambit_library(protocol CORE
  SOURCES field_codes.cpp frame.cpp handshake.cpp head_start.cpp inputs.cpp item_list.cpp large_fields.cpp ledger.cpp message_stream.cpp
          notes.cpp presence.cpp record.cpp spin.cpp upload.cpp ways.cpp
  USES ambit::store)
ambit_keep_inlining(protocol)
# Vectors that are wider than the processor's pass only between inline functions.
target_compile_options(ambit_protocol PRIVATE -Wno-psabi)
ambit_keep_scalar(protocol)
