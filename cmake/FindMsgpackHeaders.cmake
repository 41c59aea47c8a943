# Sets MSGPACK_INCLUDE_DIR, for msgpack-c's headers. Debian 12's package cannot be installed beside
# Boost 1.81, so where they are missing it is unpacked into the build tree, which needs no root.

include(FindPackageHandleStandardArgs)

set(unpacked ${PROJECT_BINARY_DIR}/msgpack)
find_path(MSGPACK_INCLUDE_DIR msgpack/unpack_template.h)
find_program(AMBIT_APT_GET apt-get)
mark_as_advanced(AMBIT_APT_GET)
if(NOT MSGPACK_INCLUDE_DIR AND AMBIT_APT_GET)
  message(STATUS "Unpacking Debian's libmsgpack-dev into ${unpacked}")
  file(REMOVE_RECURSE ${unpacked})
  file(MAKE_DIRECTORY ${unpacked})
  execute_process(WORKING_DIRECTORY ${unpacked} COMMAND sh -c
    "apt-get -qq -o APT::Sandbox::User=$(id -un) download libmsgpack-dev && dpkg-deb --extract *.deb .")
  find_path(MSGPACK_INCLUDE_DIR msgpack/unpack_template.h
    PATHS ${unpacked}/usr/include NO_CMAKE_FIND_ROOT_PATH)
endif()
find_package_handle_standard_args(MsgpackHeaders REQUIRED_VARS MSGPACK_INCLUDE_DIR
  REASON_FAILURE_MESSAGE
  "Put msgpack-c's prefix on CMAKE_PREFIX_PATH. On Debian, run apt-get update and try again.")
