# The Python tests check the methods. These check the core where Python is out of reach: under
# emulation, under ThreadSanitizer, and with allocations made to fail.
set(names methods team trees)
# That test replaces operator new, as a sanitizer does, and takes minutes when emulated.
if(NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  list(APPEND names allocation)
endif()

foreach(name IN LISTS names)
  add_executable(test_${name} test_${name}.cpp)
  target_compile_options(test_${name} PRIVATE ${spanwood_flags})
  target_link_libraries(test_${name} PRIVATE spanwood::core)
  add_test(NAME ${name} COMMAND test_${name})
endforeach()

if(spanwood_has_avx2)
  foreach(name IN ITEMS methods trees)
    add_test(NAME ${name}_baseline COMMAND test_${name})
    set_tests_properties(${name}_baseline PROPERTIES ENVIRONMENT SPANWOOD_SIMD=baseline)
  endforeach()
endif()

add_test(NAME example COMMAND single_linkage)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "^labels: 0 0 1 0 1\n$")
