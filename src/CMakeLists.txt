# Only the headers are used: some builds of cxxopts would have us link ICU.
add_library(condacuda_headers INTERFACE)
# The releases that the source is built with; the sweep preset tries the ends of each range.
set(cxxopts_range 3.1 4)
set(nlohmann_json_range 3.10 4)
set(specs "")
foreach(package IN ITEMS cxxopts nlohmann_json)
  list(JOIN ${package}_range ",<" range)
  list(APPEND specs "${package}>=${range}")
endforeach()
foreach(package IN ITEMS cxxopts nlohmann_json)
  list(GET ${package}_range 0 least)
  list(GET ${package}_range 1 bound)
  find_package(${package} ${least} QUIET)
  if(${package}_FOUND AND ${package}_VERSION VERSION_LESS bound)
    get_target_property(folders ${package}::${package} INTERFACE_INCLUDE_DIRECTORIES)
  else()
    condacuda_conda_environment("${PROJECT_BINARY_DIR}/conda/headers" ${specs})
    set(folders "${PROJECT_BINARY_DIR}/conda/headers/include")
  endif()
  target_include_directories(condacuda_headers SYSTEM INTERFACE "${folders}")
endforeach()

file(READ trial/device_query.cu device_query_source)
file(READ trial/host_part.cpp.in host_part_source)
configure_file(trial/sources.hpp.in trial/sources.hpp @ONLY)
set_property(
  DIRECTORY
  APPEND
  PROPERTY CMAKE_CONFIGURE_DEPENDS trial/device_query.cu trial/host_part.cpp.in
)

file(GLOB library_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cpp)
list(REMOVE_ITEM library_sources cli/main.cpp)
add_library(condacuda_core OBJECT ${library_sources})
target_include_directories(condacuda_core PUBLIC . PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(condacuda_core PUBLIC CONDACUDA_VERSION="${PROJECT_VERSION}")
target_link_libraries(condacuda_core PUBLIC condacuda_headers ${CMAKE_DL_LIBS})
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 9)
  target_link_libraries(condacuda_core PUBLIC stdc++fs)
endif()

# For a probe that is built during a configure. Each translation unit compiles the standard library
# anew, and nlohmann_json if it uses that, so there is one with it and one without, of about equal work.
if(CMAKE_BUILD_TYPE STREQUAL "Quick")
  set_target_properties(condacuda_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # These only spare the compiler work.
  set(
    sparing
    -fstack-reuse=none
    -fno-lifetime-dse
    -fno-dwarf2-cfi-asm
    --param=ggc-min-heapsize=300000
  )
  target_compile_options(condacuda_core PRIVATE -w -pipe "$<$<CXX_COMPILER_ID:GNU>:${sparing}>")
  foreach(source IN LISTS library_sources)
    file(STRINGS "${source}" uses_json REGEX "^#include .*json" LIMIT_COUNT 1)
    set(group plain)
    if(uses_json OR source MATCHES "^(actions|cli|export)/")
      set(group json)
    endif()
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endif()

add_executable(condacuda cli/main.cpp)
target_link_libraries(condacuda PRIVATE condacuda_core)
set_target_properties(
  condacuda
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>"
)
# It must start whichever libstdc++ the shell offers. Red Hat ships the static one separately.
execute_process(
  COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.a
  OUTPUT_VARIABLE static_runtime
)
if(IS_ABSOLUTE "${static_runtime}")
  target_link_options(condacuda PRIVATE -static-libstdc++ -static-libgcc)
endif()
