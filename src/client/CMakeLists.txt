ambit_library(client CORE
  SOURCES client_loop.cpp client_replica.cpp clock.cpp frame_reader.cpp interpolation.cpp
          replica.cpp track.cpp uploader.cpp
  USES ambit::protocol)
