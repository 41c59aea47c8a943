find_package(absl REQUIRED)

ambit_library(gateway CORE
  SOURCES bunch_dialect.cpp bunch_writer.cpp gateway.cpp held_items.cpp intake.cpp mirror.cpp
          object_ids.cpp proposal_reader.cpp sender.cpp
  USES ambit::server ambit::bunch absl::inlined_vector)
ambit_keep_inlining(gateway)
