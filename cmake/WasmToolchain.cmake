# WebAssembly through Clang and wasi-libc, as Debian packages them.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
# Header-only libraries come from the host.
set(CMAKE_INCLUDE_PATH /usr/include)

set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)

# Bulk memory is left off: its instructions are slow for the few words that a record copies.
set(CMAKE_C_FLAGS_INIT "-flto -mnontrapping-fptoint -msimd128")
# This target's C++ library is built without exceptions.
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -fno-exceptions -fno-rtti")
