# lib/ambit.node, which is built once `npm ci` has fetched the headers of Node-API.
set(modules ${PROJECT_SOURCE_DIR}/node_modules)
if(NOT EXISTS ${modules}/node-addon-api OR NOT EXISTS ${modules}/node-api-headers)
  return()
endif()
# Node's own builds keep uv.h beside the program, and Debian's is in libuv1-dev.
find_program(AMBIT_NODE node REQUIRED)
file(REAL_PATH ${AMBIT_NODE} node_program)
find_path(AMBIT_UV_INCLUDE_DIR uv.h HINTS ${node_program}/../../include/node REQUIRED)

add_library(ambit_node MODULE addon.cpp)
ambit_configure(ambit_node)
set_target_properties(ambit_node PROPERTIES OUTPUT_NAME ambit PREFIX "" SUFFIX .node
  BUILD_RPATH_USE_ORIGIN ON)
target_compile_definitions(ambit_node PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS)
target_include_directories(ambit_node SYSTEM PRIVATE ${modules}/node-api-headers/include
  ${modules}/node-addon-api ${AMBIT_UV_INCLUDE_DIR})
target_link_libraries(ambit_node PRIVATE ambit::c)
