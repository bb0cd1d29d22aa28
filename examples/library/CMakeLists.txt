# A CUDA library to install and export, static or shared. Its users need no CondaCUDA.
cmake_minimum_required(VERSION 3.22...4.4)
project(adder VERSION 1.0 LANGUAGES CXX)

find_package(CondaCUDA REQUIRED)

add_library(adder ../vector_add/kernel.cu)
add_library(adder::adder ALIAS adder)
target_include_directories(adder INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/../vector_add>")
# CMake's own target leads to the chosen toolkit here, and means something to the library's users.
target_link_libraries(adder PUBLIC CUDA::cudart)
set_target_properties(adder PROPERTIES CUDA_RUNTIME_LIBRARY Shared)

include(CMakePackageConfigHelpers)
configure_package_config_file(
  adderConfig.cmake.in
  adderConfig.cmake
  INSTALL_DESTINATION lib/cmake/adder
)
install(TARGETS adder EXPORT adderTargets INCLUDES DESTINATION include)
install(FILES ../vector_add/kernel.hpp DESTINATION include)
install(EXPORT adderTargets NAMESPACE adder:: DESTINATION lib/cmake/adder)
install(FILES "${PROJECT_BINARY_DIR}/adderConfig.cmake" DESTINATION lib/cmake/adder)
export(EXPORT adderTargets NAMESPACE adder:: FILE adderTargets.cmake)
