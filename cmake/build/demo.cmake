# The main job from end to end: get a toolkit, then configure, build and run an example.
unset(ENV{MAKEFLAGS})
set(example "${BUILD}/vector_add")

execute_process(
  COMMAND
    "${CMAKE_COMMAND}" -G "${GENERATOR}" -S "${CMAKE_CURRENT_LIST_DIR}/../../examples/vector_add" -B
    "${example}" "-DCondaCUDA_ROOT=${BUILD}" -DCondaCUDA_PROVISION=ON
    "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$<1:${example}>"
  COMMAND_ERROR_IS_FATAL ANY
)
execute_process(COMMAND "${CMAKE_COMMAND}" --build "${example}" COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND env -i "${example}/vector_add" COMMAND_ERROR_IS_FATAL ANY)
