ambit_library(binding CORE
  SOURCES change_tracker.cpp collection_shadow.cpp item_image.cpp plan.cpp tracker.cpp
          value_shadows.cpp
  USES ambit::server)
