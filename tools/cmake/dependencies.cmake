# Finds every library, and names all that are missing at once.
set(missing "")
macro(need package advice)
  find_package(${package} ${ARGN} QUIET)
  if(NOT ${package}_FOUND)
    string(APPEND missing "\n  ${advice}")
  endif()
endmacro()

find_package(Threads REQUIRED)
need(LIEF "LIEF 0.17 (conda-forge: liblief)" 0.17 CONFIG)
need(CLI11 "CLI11 2.1 or later (conda-forge: cli11; Debian: libcli11-dev)" 2.1 CONFIG)
need(fmt "fmt 9 or later (conda-forge: fmt; Debian: libfmt-dev)" CONFIG)
need(nlohmann_json "nlohmann_json 3.11 or later (conda-forge: nlohmann_json; Debian: nlohmann-json3-dev)" 3.11 CONFIG)

# Few distributions ship libdwarf's CMake files, and Boost's header package has none.
find_path(LIBDWARF_INCLUDE_DIR libdwarf.h PATH_SUFFIXES libdwarf-2 libdwarf-0 libdwarf)
find_library(LIBDWARF_LIBRARY NAMES dwarf dwarf-static)
if(LIBDWARF_INCLUDE_DIR)
  file(STRINGS "${LIBDWARF_INCLUDE_DIR}/libdwarf.h" libdwarf_is_recent REGEX "dwarf_next_cu_header_e")
endif()
if(NOT LIBDWARF_LIBRARY OR NOT libdwarf_is_recent)
  string(APPEND missing "\n  libdwarf 0.11 or later (conda-forge: libdwarf-dev; Debian 13: libdwarf-dev)")
endif()

find_path(BOOST_PROCESS_INCLUDE_DIR boost/process/v2/src.hpp)
if(NOT BOOST_PROCESS_INCLUDE_DIR)
  string(APPEND missing "\n  Boost headers 1.80 to 1.85 (conda-forge: libboost-headers=1.85; Debian: libboost1.81-dev)")
endif()

if(missing)
  message(FATAL_ERROR "These libraries were not found:${missing}\n"
                      "Install them, or install micromamba and run tools/build, which fetches them all.")
endif()

add_library(libdwarf::dwarf UNKNOWN IMPORTED)
set_target_properties(libdwarf::dwarf PROPERTIES IMPORTED_LOCATION "${LIBDWARF_LIBRARY}"
                                                 INTERFACE_INCLUDE_DIRECTORIES "${LIBDWARF_INCLUDE_DIR}")

add_library(boost_process INTERFACE IMPORTED)
target_include_directories(boost_process INTERFACE "${BOOST_PROCESS_INCLUDE_DIR}")
# Cluster kernels are often older than pidfd_open and close_range.
target_compile_definitions(boost_process INTERFACE BOOST_PROCESS_USE_STD_FS BOOST_PROCESS_V2_DISABLE_PIDFD_OPEN
                                                   BOOST_PROCESS_V2_POSIX_FORCE_DISABLE_CLOSE_RANGE)
