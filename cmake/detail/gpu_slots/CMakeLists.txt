configure_file(slots.cmake.in slots.head @ONLY)
file(COPY_FILE "${CMAKE_CURRENT_BINARY_DIR}/slots.head" "${CMAKE_CURRENT_BINARY_DIR}/slots.cmake")
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/slots.cmake")
