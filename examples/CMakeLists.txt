# The examples that use find_package, together. The presets cuda-12.4 and so on build this.
find_package(CondaCUDA REQUIRED OPTIONAL_COMPONENTS cublas)
add_subdirectory(vector_add)
if(CondaCUDA_cublas_FOUND)
  add_subdirectory(cublas)
endif()
