# Writes `list_file`, which links the C++ archive to the shared libraries that `library` loads. The
# two have the same code, and this way a user needs none of those libraries' development packages.
file(GET_RUNTIME_DEPENDENCIES LIBRARIES "${library}" RESOLVED_DEPENDENCIES_VAR linked
  PRE_EXCLUDE_REGEXES "^(ld-linux.*|libc|libm|libgcc_s|libstdc\\+\\+)\\.so")
file(WRITE "${list_file}" "target_link_libraries(ambit::ambit INTERFACE \"${linked}\")\n")
