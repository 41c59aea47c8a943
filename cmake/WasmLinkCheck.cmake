# A static library builds even if it calls what WebAssembly lacks. Only linking shows that.

function(ambit_add_wasm_link_check)
  ambit_program(wasm-link-check SOURCES cmake/wasm_link_check.cpp USES ambit::client)
  set_target_properties(wasm-link-check PROPERTIES SUFFIX .wasm)
  # Without this, a missing symbol goes unreported in any function that the module does not call.
  target_link_options(wasm-link-check PRIVATE LINKER:--no-gc-sections)
endfunction()

cmake_language(DEFER CALL ambit_add_wasm_link_check)
