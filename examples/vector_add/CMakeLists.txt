cmake_minimum_required(VERSION 3.22...4.4)
project(vector_add LANGUAGES CXX)

find_package(CondaCUDA 12...<14 REQUIRED)

add_executable(vector_add main.cpp kernel.cu)
target_link_libraries(vector_add PRIVATE CondaCUDA::CUDA)
install(TARGETS vector_add)

# After each link: will it load, and run on this machine's GPUs or the target machines'?
condacuda_inspect(TARGETS vector_add REQUIRED)

enable_testing()
condacuda_add_gpu_test(NAME vector_add COMMAND vector_add)
