#[=======================================================================[.rst:
FindCondaCUDA
-------------

Chooses one CUDA toolkit, enables the CUDA language with it, and proves the
result by building a kernel and running it on each GPU.

.. code-block:: cmake

  find_package(CondaCUDA 12.1...<14 REQUIRED COMPONENTS cublas)
  target_link_libraries(app PRIVATE CondaCUDA::CUDA CondaCUDA::cublas)

The version is the toolkit's. Call it at file scope, in the highest folder that
uses CUDA. ``docs/cmake.md`` lists the settings, targets and result variables.
#]=======================================================================]

include("${CMAKE_CURRENT_LIST_DIR}/detail/find.cmake")
if(NOT CondaCUDA_FOUND AND NOT CondaCUDA_FIND_QUIETLY)
  message(WARNING "Could NOT find CondaCUDA:\n${CondaCUDA_NOT_FOUND_MESSAGE}")
endif()
