# The same as FindCondaCUDA.cmake, for find_package's config mode.
include("${CMAKE_CURRENT_LIST_DIR}/detail/find.cmake")
