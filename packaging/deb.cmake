# For `cpack --config`, which is also given the version and the tree to pack.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ambit)
set(CPACK_PACKAGE_FILE_NAME ambit)
set(CPACK_PACKAGE_CONTACT "The Ambit authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "server-authoritative state replication for multiplayer games")
set(CPACK_PACKAGE_DESCRIPTION
  "The ambit command, the C and C++ libraries with their headers, and the\nJavaScript client and server.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, nodejs (>= 18.20)")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/triggers)
