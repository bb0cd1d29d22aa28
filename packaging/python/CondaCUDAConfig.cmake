# The wheel puts this where CMake looks when the environment's bin folder is on PATH. The package
# itself is in site-packages, where the cmake.root entry point can name it.
cmake_path(SET _CondaCUDA_PREFIX NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../..")
file(
  GLOB _CondaCUDA_CONFIG
  "${_CondaCUDA_PREFIX}lib*/python*/*-packages/condacuda/share/cmake/CondaCUDA/CondaCUDAConfig.cmake"
)
if(NOT _CondaCUDA_CONFIG)
  set(CondaCUDA_FOUND FALSE)
  set(
    CondaCUDA_NOT_FOUND_MESSAGE
    "The condacuda wheel is not in ${_CondaCUDA_PREFIX}. Install it again."
  )
  return()
endif()
list(GET _CondaCUDA_CONFIG 0 _CondaCUDA_CONFIG)
include("${_CondaCUDA_CONFIG}")
