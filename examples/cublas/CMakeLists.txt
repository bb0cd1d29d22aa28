cmake_minimum_required(VERSION 3.22...4.4)
project(cublas_product LANGUAGES CXX)

# This project only calls a library, so it needs no nvcc.
set(CondaCUDA_ENABLE_LANGUAGE OFF)
find_package(CondaCUDA REQUIRED COMPONENTS cublas)

add_executable(cublas_product main.cpp)
target_link_libraries(cublas_product PRIVATE CondaCUDA::cublas)

enable_testing()
condacuda_add_gpu_test(NAME cublas_product COMMAND cublas_product)
