# A project that uses the installed library, and knows nothing of CondaCUDA.
cmake_minimum_required(VERSION 3.22...4.4)
project(user LANGUAGES CXX)

find_package(adder REQUIRED)
add_executable(vector_add ../../vector_add/main.cpp)
target_link_libraries(vector_add PRIVATE adder::adder)
