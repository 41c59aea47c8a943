include(AmbitEmbed)
find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

ambit_program(ambit
  SOURCES body.cpp bot.cpp bot_tokens.cpp bots.cpp bots_report.cpp car_park.cpp cluster_commands.cpp
    console.cpp evolution.cpp
    gen/cpp.cpp gen/csharp.cpp gen/gdscript.cpp gen/names.cpp gen/rust.cpp gen/ts.cpp
    interrupt.cpp local_server.cpp main.cpp mover.cpp
    new_game.cpp replay.cpp route.cpp schema_commands.cpp sdk.cpp serve.cpp
    token_command.cpp traveller.cpp write_file.cpp
  USES ambit::ambit ambit::trace CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json spdlog::spdlog)
if(WIN32)
  target_sources(ambit PRIVATE windows/ambit.rc windows/node_runtime.cpp windows/process.cpp)
else()
  target_sources(ambit PRIVATE linux/node_runtime.cpp linux/process.cpp)
endif()

add_executable(ambit::cli ALIAS ambit)
ambit_demand_arch(ambit)
target_compile_definitions(ambit PRIVATE AMBIT_VERSION="${PROJECT_VERSION}")

# The build tree has the shape of an installed one, so the program holds no path of either.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ambit)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sdk ${PROJECT_BINARY_DIR}/lib/ambit/sdk SYMBOLIC)

ambit_embed(ambit template_files.inc template
  .gitignore README.md jsconfig.json package.json schema.toml schema.ts server.toml
  public/index.html public/style.css
  resources/game/resource.toml resources/game/server/index.js
  resources/game/client/index.js resources/game/client/draw.js resources/game/shared/arena.js)
