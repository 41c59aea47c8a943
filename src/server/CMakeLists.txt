ambit_library(server_config CORE SOURCES server_config.cpp USES ambit::base)
ambit_library(server CORE
  SOURCES frame_writer.cpp large_sender.cpp record_cache.cpp server_loop.cpp server_world.cpp
          session.cpp sessions.cpp stream_state.cpp validator.cpp
  USES ambit::server_config ambit::protocol ambit::ownership)
