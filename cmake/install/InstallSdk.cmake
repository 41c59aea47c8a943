# Installs the two npm packages of `checkout` into `sdk_dir`, with the packages that they import.
if(NOT EXISTS "${checkout}/sdk/node/dist/main.js")
  message(STATUS "Not installing the JavaScript packages, which `scripts/build js` makes")
  return()
endif()

set(sdk "${CMAKE_INSTALL_PREFIX}/${sdk_dir}")
file(INSTALL "${checkout}/sdk/js/dist" "${checkout}/sdk/js/package.json"
  DESTINATION "${sdk}/js" MESSAGE_NEVER)
file(INSTALL "${checkout}/sdk/node/dist" "${checkout}/sdk/node/globals.d.ts"
  "${checkout}/sdk/node/package.json" DESTINATION "${sdk}/node" MESSAGE_NEVER)

execute_process(COMMAND npm ls --all --omit=dev --parseable WORKING_DIRECTORY "${checkout}"
  OUTPUT_VARIABLE listed COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "/node_modules/[^\n]+" imported "${listed}")
list(FILTER imported EXCLUDE REGEX "/@ambit/")
foreach(package IN LISTS imported)
  file(INSTALL "${checkout}${package}/" DESTINATION "${sdk}${package}"
    USE_SOURCE_PERMISSIONS MESSAGE_NEVER)
endforeach()

file(MAKE_DIRECTORY "$ENV{DESTDIR}${sdk}/node_modules/@ambit")
file(CREATE_LINK ../../js "$ENV{DESTDIR}${sdk}/node_modules/@ambit/client" SYMBOLIC)
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${sdk}/node_modules/@ambit/client")
message(STATUS "Installing: $ENV{DESTDIR}${sdk}")
