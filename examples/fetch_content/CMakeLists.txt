# Gets CondaCUDA from git, with nothing installed:
#   cmake -B build -DCONDACUDA_URL=<the repository's address>
cmake_minimum_required(VERSION 3.22...4.4)
project(fetched LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(CondaCUDA GIT_REPOSITORY "${CONDACUDA_URL}" GIT_TAG main)
FetchContent_MakeAvailable(CondaCUDA)
find_package(CondaCUDA REQUIRED)

add_executable(vector_add ../vector_add/main.cpp ../vector_add/kernel.cu)
target_link_libraries(vector_add PRIVATE CondaCUDA::CUDA)
