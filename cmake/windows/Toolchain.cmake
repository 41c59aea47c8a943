# Windows x64 through the MinGW-w64 GCC that scripts/windows-dependencies fetches.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

cmake_path(SET AMBIT_DEPENDENCIES NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build/windows/dependencies)
set(CMAKE_C_COMPILER ${AMBIT_DEPENDENCIES}/gcc/bin/x86_64-w64-mingw32-gcc)
set(CMAKE_CXX_COMPILER ${AMBIT_DEPENDENCIES}/gcc/bin/x86_64-w64-mingw32-g++)
set(CMAKE_RC_COMPILER ${AMBIT_DEPENDENCIES}/gcc/bin/x86_64-w64-mingw32-windres)
list(APPEND CMAKE_PREFIX_PATH ${AMBIT_DEPENDENCIES}/openssl/Library ${AMBIT_DEPENDENCIES}/installed)
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(ENV{PKG_CONFIG_LIBDIR} ${AMBIT_DEPENDENCIES}/installed/lib/pkgconfig)

# GCC spills AVX registers as if the stack were aligned to 32 bytes, which on Windows it is not.
set(CMAKE_C_FLAGS_INIT "-Wa,-muse-unaligned-vector-move")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -Wa,-mbig-obj")
# GCC's own runtime goes inside, so that it needs no DLL and cannot clash with an engine's.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -s")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT}")
