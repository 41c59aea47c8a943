ambit_library(client CORE
  SOURCES client_loop.cpp client_replica.cpp clock.cpp draft.cpp frame_reader.cpp
          interpolation.cpp large_state.cpp
          replica.cpp track.cpp uploader.cpp
  USES ambit::protocol)
