ambit_program(ambit-play SOURCES play.cpp USES ambit::ambit ambit::binding)

add_executable(ambit-play-c play.c)
target_compile_options(ambit-play-c PRIVATE -Wall -Wextra -Wpedantic)
target_link_libraries(ambit-play-c PRIVATE ambit::c m)
