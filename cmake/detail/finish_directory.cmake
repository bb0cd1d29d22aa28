# Runs when a directory ends, since only then are all its targets known.
function(_condacuda_finish_directory)
  _condacuda_adjust_targets(
    "${CMAKE_CURRENT_SOURCE_DIR}"
    _CondaCUDA_TARGET_ARCHITECTURES
    _CondaCUDA_TARGET_PATHS
  )
  get_property(verified GLOBAL PROPERTY _CondaCUDA_VERIFIED)
  set(steps targets)
  if(NOT verified)
    list(PREPEND steps verify)
  endif()
  foreach(step IN LISTS steps)
    set(_CondaCUDA_SUMMARY "")
    _condacuda_step(${step})
    if(NOT _CondaCUDA_OK)
      message(FATAL_ERROR "${_CondaCUDA_FINDINGS}")
    endif()
    _condacuda_announce()
  endforeach()
endfunction()

function(_condacuda_finish_directory_later directory)
  mark_as_advanced(${_CondaCUDA_ADVANCED})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${_CondaCUDA_WATCHED})
  set_property(DIRECTORY APPEND PROPERTY _CondaCUDA_BUILD_RPATH ${_CondaCUDA_BUILD_RPATH})
  cmake_language(DEFER DIRECTORY "${directory}" CANCEL_CALL condacuda)
  cmake_language(DEFER DIRECTORY "${directory}" ID condacuda CALL _condacuda_finish_directory)
endfunction()
