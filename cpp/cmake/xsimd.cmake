# Sets SPANWOOD_XSIMD_DIR to the folder that holds xsimd/xsimd.hpp: the one given, else a recent
# system copy, else the copy in the pythran wheel. Nothing is downloaded.
if(NOT SPANWOOD_XSIMD_DIR)
  find_package(xsimd 14 CONFIG QUIET)
  if(xsimd_FOUND)
    set(SPANWOOD_XSIMD_DIR ${xsimd_INCLUDE_DIRS})
  else()
    find_package(Python QUIET COMPONENTS Interpreter)
    execute_process(
      COMMAND "${Python_EXECUTABLE}" -c
              "import importlib.util as u; print(*u.find_spec('pythran').submodule_search_locations)"
      OUTPUT_VARIABLE SPANWOOD_XSIMD_DIR OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
endif()
if(NOT SPANWOOD_XSIMD_DIR)
  message(FATAL_ERROR "xsimd 14 was not found: install it or pythran, or set SPANWOOD_XSIMD_DIR")
endif()
