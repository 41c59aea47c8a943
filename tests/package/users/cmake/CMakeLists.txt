# A game that takes Ambit from GIT_URL, or else finds that VERSION of it installed.
cmake_minimum_required(VERSION 3.25)
project(Game C CXX)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Ambit GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Ambit)
else()
  find_package(Ambit ${VERSION} REQUIRED)
  add_custom_target(hashes ALL COMMAND ambit::cli schema hash ${PROJECT_SOURCE_DIR}/schema.toml)
endif()

add_executable(hello hello.cpp)
target_link_libraries(hello PRIVATE ambit::ambit)

add_executable(hello-c hello.c)
target_link_libraries(hello-c PRIVATE ambit::c)
