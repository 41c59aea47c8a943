ambit_program(ambit-hello SOURCES hello/hello.cpp USES ambit::ambit)

add_executable(hello-c hello-c/hello.c)
set_target_properties(hello-c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(hello-c PRIVATE -Wall -Wextra -pedantic-errors)
target_link_libraries(hello-c PRIVATE ambit::c)
