# The main job from end to end: make an environment, then configure, build and run an example.
unset(ENV{MAKEFLAGS})
set(environment "${BUILD}/conda/cuda")
set(example "${BUILD}/vector_add")
include("${CMAKE_CURRENT_LIST_DIR}/conda_environment.cmake")
condacuda_find_conda_tool(tool)
if(NOT tool)
  message(STATUS "There is no conda tool, so the system's CUDA toolkit is used")
  set(environment "")
elseif(NOT EXISTS "${environment}")
  execute_process(COMMAND "${PROBE}" create --env "${environment}" COMMAND_ERROR_IS_FATAL ANY)
endif()

execute_process(
  COMMAND
    "${CMAKE_COMMAND}" -G "${GENERATOR}" -S "${CMAKE_CURRENT_LIST_DIR}/../../examples/vector_add" -B
    "${example}" "-DCondaCUDA_ROOT=${BUILD}" "-DCondaCUDA_ENV=${environment}"
    "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$<1:${example}>"
  COMMAND_ERROR_IS_FATAL ANY
)
execute_process(COMMAND "${CMAKE_COMMAND}" --build "${example}" COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND env -i "${example}/vector_add" COMMAND_ERROR_IS_FATAL ANY)
