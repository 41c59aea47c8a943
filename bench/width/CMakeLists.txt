ambit_program(ambit-width
  SOURCES ../heap.cpp bunch_client.cpp data_cases.cpp entity_cases.cpp gateway_cases.cpp main.cpp
    message_cases.cpp player_cases.cpp rig.cpp spatial_cases.cpp
  USES ambit::binding ambit::client ambit::config ambit::gateway ambit::saving fmt::fmt)
set_source_files_properties(../heap.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(ambit-width PRIVATE ..)
target_compile_definitions(ambit-width
  PRIVATE AMBIT_WIDTH_SCHEMA="${CMAKE_CURRENT_SOURCE_DIR}/schema.toml")
