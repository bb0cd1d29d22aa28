# A variable_watch callback for the toolchain file, which cannot come between a project's own
# set() and enable_language().
function(_condacuda_watch variable access value)
  if(variable STREQUAL "CMAKE_CUDA_ARCHITECTURES" AND value STREQUAL "native")
    set(${variable} "${_CondaCUDA_NATIVE}" PARENT_SCOPE)
    set_property(GLOBAL PROPERTY _CondaCUDA_NATIVE_WAS_ASKED TRUE)
  elseif(
    variable STREQUAL "CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES"
    AND access STREQUAL "MODIFIED_ACCESS"
  )
    set(${variable} "${_CondaCUDA_IMPLICIT_LINK_DIRS}" PARENT_SCOPE)
  endif()
endfunction()
