# An ordinary CUDA project, which knows nothing of CondaCUDA:
#   cmake -B build --toolchain "$(condacuda toolchain)" -DCondaCUDA_ENV=cuda12
cmake_minimum_required(VERSION 3.22...4.4)
set(CMAKE_CUDA_ARCHITECTURES native)
project(ordinary LANGUAGES CXX CUDA)

find_package(CUDAToolkit REQUIRED)
add_executable(vector_add ../vector_add/main.cpp ../vector_add/kernel.cu)
target_link_libraries(vector_add PRIVATE CUDA::cudart)
