# The C++ archive links the libraries that came with it, and the system's GnuTLS.
get_filename_component(_ambit_bundled "${CMAKE_CURRENT_LIST_DIR}/../../ambit" ABSOLUTE)
file(GLOB _ambit_bundled "${_ambit_bundled}/libambit-*.so")
target_link_libraries(ambit::ambit INTERFACE ${_ambit_bundled} -l:libgnutls.so.30)
unset(_ambit_bundled)
