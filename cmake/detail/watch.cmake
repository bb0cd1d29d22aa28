# A variable_watch callback, for values that are set and used where no code of ours can come between:
# in a project under the toolchain file, and inside FindCUDAToolkit.
function(_condacuda_watch variable access value)
  if(variable STREQUAL "CMAKE_CUDA_ARCHITECTURES" AND value STREQUAL "native")
    set(${variable} "${_CondaCUDA_NATIVE}" PARENT_SCOPE)
    set_property(GLOBAL APPEND PROPERTY _CondaCUDA_CODE native)
  elseif(variable STREQUAL "CMAKE_CUDA_ARCHITECTURES_NATIVE" AND access STREQUAL "MODIFIED_ACCESS")
    set(${variable} "${_CondaCUDA_NATIVE}" PARENT_SCOPE)
  elseif(
    variable STREQUAL "CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES"
    AND access STREQUAL "MODIFIED_ACCESS"
  )
    set(${variable} "${_CondaCUDA_IMPLICIT_LINK_DIRS}" PARENT_SCOPE)
  elseif(variable MATCHES "RESPONSE_FILE" AND value AND CMAKE_EXPORT_COMPILE_COMMANDS)
    # Editors cannot read nvcc's kind of response file.
    set(${variable} OFF PARENT_SCOPE)
  elseif(
    variable STREQUAL "CUDAToolkit_MATH_INCLUDE_DIR"
    AND access STREQUAL "MODIFIED_ACCESS"
    AND DEFINED _CondaCUDA_CUBLAS_INCLUDE_DIR
  )
    set(CUDAToolkit_CUBLAS_INCLUDE_DIR "${_CondaCUDA_CUBLAS_INCLUDE_DIR}" PARENT_SCOPE)
  endif()
endfunction()
