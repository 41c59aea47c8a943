ambit_library(server_config CORE SOURCES server_config.cpp USES ambit::base)
ambit_library(server CORE
  SOURCES allowance.cpp frame_writer.cpp large_sender.cpp realm.cpp record_cache.cpp
          server_fields.cpp server_loop.cpp server_world.cpp session.cpp sessions.cpp
          stream_dialect.cpp stream_state.cpp validator.cpp
  USES ambit::server_config ambit::protocol ambit::ownership)
