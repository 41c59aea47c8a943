# What `cmake --install` lays out. Every path in it is relative, so the tree can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Ambit)
# The command looks for this beside its own folder, whatever the system calls that of libraries.
set(sdk_dir lib/ambit/sdk)

# Appends to the list RESULT each of Ambit's static libraries that TARGET is or links.
function(ambit_collect_libraries target result)
  string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" target "${target}")
  if(NOT target MATCHES "^(ambit|BLAKE3)::")
    return()
  endif()
  get_target_property(library ${target} ALIASED_TARGET)
  get_target_property(type ${library} TYPE)
  if(library IN_LIST ${result} OR NOT type STREQUAL STATIC_LIBRARY)
    return()
  endif()
  list(APPEND ${result} ${library})
  get_target_property(links ${library} LINK_LIBRARIES)
  foreach(link IN LISTS links)
    ambit_collect_libraries(${link} ${result})
  endforeach()
  return(PROPAGATE ${result})
endfunction()

# One archive of the whole C++ interface, so that the folders of src/ are no part of the package.
set(parts "")
ambit_collect_libraries(ambit::ambit parts)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
add_library(ambit_cpp STATIC ${parts})
target_compile_features(ambit_cpp INTERFACE cxx_std_20)
set_target_properties(ambit_cpp PROPERTIES OUTPUT_NAME ambit++ EXPORT_NAME ambit LINKER_LANGUAGE CXX)
set_target_properties(ambit_c PROPERTIES EXPORT_NAME c)
set_target_properties(ambit PROPERTIES EXPORT_NAME cli)

install(TARGETS ambit ambit_c ambit_cpp EXPORT AmbitTargets RUNTIME DESTINATION bin
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ambit TYPE INCLUDE)

install(EXPORT AmbitTargets NAMESPACE ambit:: DESTINATION ${package_dir})
write_basic_package_version_file(AmbitConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/install/AmbitConfig.cmake ${PROJECT_BINARY_DIR}/AmbitConfigVersion.cmake
  DESTINATION ${package_dir})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/install/ambit.pc.in ambit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ambit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(CODE "
  set(library [[$<TARGET_FILE:ambit_c>]])
  set(list_file [[${PROJECT_BINARY_DIR}/AmbitLinked.cmake]])
  set(checkout [[${PROJECT_SOURCE_DIR}]])
  set(sdk_dir [[${sdk_dir}]])")
install(SCRIPT cmake/install/ListLinked.cmake)
install(FILES ${PROJECT_BINARY_DIR}/AmbitLinked.cmake DESTINATION ${package_dir})

if(TARGET ambit_node)
  file(RELATIVE_PATH lib_from_addon ${CMAKE_INSTALL_PREFIX}/${sdk_dir}/node/native
    ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(ambit_node PROPERTIES INSTALL_RPATH $ORIGIN/${lib_from_addon})
  install(TARGETS ambit_node DESTINATION ${sdk_dir}/node/native OPTIONAL)
endif()
install(SCRIPT cmake/install/InstallSdk.cmake)

set(doc_dir ${CMAKE_INSTALL_DATADIR}/doc/ambit)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${doc_dir})
install(DIRECTORY docs DESTINATION ${doc_dir})
# Their jsconfig.json points into the checkout, and the rest is what running them there leaves.
install(DIRECTORY examples/arena examples/city examples/cluster examples/garden
  DESTINATION ${CMAKE_INSTALL_DATADIR}/ambit/examples
  PATTERN jsconfig.json EXCLUDE PATTERN .ambit EXCLUDE PATTERN *.db* EXCLUDE)
install(FILES packaging/ambit@.service DESTINATION lib/systemd/system)
