find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

ambit_program(ambit
  SOURCES body.cpp bot.cpp bots.cpp bots_report.cpp car_park.cpp console.cpp evolution.cpp
    gen/cpp.cpp gen/names.cpp interrupt.cpp local_server.cpp main.cpp mover.cpp replay.cpp
    schema_commands.cpp serve.cpp traveller.cpp
  USES ambit::ambit ambit::trace CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json spdlog::spdlog)
target_compile_definitions(ambit PRIVATE AMBIT_VERSION="${PROJECT_VERSION}")
