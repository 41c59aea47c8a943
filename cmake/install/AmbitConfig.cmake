# Defines ambit::ambit (the C++ interface), ambit::c (libambit.so) and ambit::cli (the command).
if(NOT TARGET ambit::ambit)
  include("${CMAKE_CURRENT_LIST_DIR}/AmbitTargets.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/AmbitLinked.cmake")
endif()
