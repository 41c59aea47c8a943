ambit_library(client CORE
  SOURCES client_drawing.cpp client_loop.cpp client_replica.cpp client_scripts.cpp
          client_session.cpp clock.cpp controls.cpp draft.cpp frame_reader.cpp hand_overs.cpp
          input_clock.cpp interpolation.cpp itinerary.cpp known.cpp large_state.cpp post.cpp prediction.cpp
          replica.cpp replica_events.cpp smoothing.cpp track.cpp uploader.cpp watch.cpp
  USES ambit::protocol)
ambit_keep_inlining(client)
