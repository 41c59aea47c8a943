include(AmbitEmbed)
find_package(absl REQUIRED)
find_package(nlohmann_json REQUIRED)

ambit_library(inspection CORE
  SOURCES inspection.cpp inspection_explain.cpp inspection_map.cpp tick_meter.cpp traffic_meter.cpp
  USES ambit::server)

ambit_library(inspector
  SOURCES api.cpp inspector.cpp metrics.cpp names.cpp recorder.cpp value_text.cpp
  USES ambit::inspection ambit::config)
target_link_libraries(ambit_inspector
  PRIVATE ambit::net absl::str_format absl::strings nlohmann_json::nlohmann_json)
ambit_embed(ambit_inspector page_files.inc page index.html style.css icon.svg api.js camera.js dom.js
  entity.js format.js main.js map.js overview.js paint.js phases.js tables.js why.js)
