cmake_minimum_required(VERSION 3.22...4.4)
project(squared LANGUAGES CXX)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(CondaCUDA REQUIRED COMPONENTS torch)

python_add_library(squared MODULE WITH_SOABI ../squared.cu)
target_link_libraries(squared PRIVATE CondaCUDA::torch)
# PyTorch has loaded the shared runtime, and a process should have only one.
set_target_properties(squared PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
install(TARGETS squared DESTINATION .)
