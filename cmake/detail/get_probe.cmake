# Gives the probe's path: the user's, the installed one, or one built from source. If there is none
# to be had, `failure` says why.
function(_condacuda_get_probe result failure)
  set(${failure} "" PARENT_SCOPE)
  get_property(probe GLOBAL PROPERTY _CondaCUDA_PROBE)
  if(probe)
    set(${result} "${probe}" PARENT_SCOPE)
    return()
  endif()

  if(NOT CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
    set(
      ${failure}
      "error[unsupported-platform]: CondaCUDA works only on Linux\n fix: use find_package(CUDAToolkit) here"
      PARENT_SCOPE
    )
    return()
  endif()

  cmake_path(SET source NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../..")
  if(CondaCUDA_PROBE_EXECUTABLE)
    set(probe "${CondaCUDA_PROBE_EXECUTABLE}")
    if(probe MATCHES "/")
      _condacuda_anchor(probe "${probe}" "")
    endif()
  elseif(EXISTS "${source}/src/cli/main.cpp")
    _condacuda_build_probe("${source}" probe error)
    if(error)
      set(${failure} "${error}" PARENT_SCOPE)
      return()
    endif()
  else()
    cmake_path(SET probe NORMALIZE "${source}/../../bin/condacuda")
  endif()

  # The modules and the probe speak a private language, so they must be of one version.
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/version.cmake")
  execute_process(COMMAND "${probe}" --version OUTPUT_VARIABLE version ERROR_QUIET TIMEOUT 60)
  if(NOT version STREQUAL "condacuda ${CondaCUDA_MODULE_VERSION}\n")
    set(
      ${failure}
      "${probe} does not run as condacuda ${CondaCUDA_MODULE_VERSION}. Reinstall CondaCUDA, or correct CondaCUDA_PROBE_EXECUTABLE."
      PARENT_SCOPE
    )
    return()
  endif()
  set_property(GLOBAL PROPERTY _CondaCUDA_PROBE "${probe}")
  set(${result} "${probe}" PARENT_SCOPE)
endfunction()
