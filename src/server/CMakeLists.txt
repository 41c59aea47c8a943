find_package(absl REQUIRED)

ambit_library(server_config CORE SOURCES server_config.cpp USES ambit::base)
ambit_library(server CORE
  SOURCES allowance.cpp border.cpp bulletin.cpp conduct.cpp courier.cpp delta_sheets.cpp frame_writer.cpp
          input_buffer.cpp item_lists.cpp large_sender.cpp metadata.cpp
          post.cpp realm.cpp record_batch.cpp record_cache.cpp remembered.cpp rota.cpp
          server_fields.cpp server_loop.cpp server_matches.cpp
          server_messages.cpp server_owners.cpp server_play.cpp server_players.cpp
          server_spatial.cpp server_world.cpp session.cpp
          sessions.cpp sessions_admission.cpp stepper.cpp stream_dialect.cpp stream_state.cpp validator.cpp
  USES ambit::server_config ambit::protocol ambit::ownership ambit::colshapes ambit::rewind absl::btree
       absl::flat_hash_map)
ambit_keep_inlining(server)
ambit_keep_scalar(server)
