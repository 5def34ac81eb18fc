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

find_path(RE2_INCLUDE_DIR re2/re2.h)
find_library(RE2_LIBRARY re2)
if(NOT RE2_INCLUDE_DIR OR NOT RE2_LIBRARY)
  string(APPEND missing "\n  RE2 (conda-forge: re2=2023.03.02; Debian: libre2-dev)")
endif()
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp)
if(NOT UTFCPP_INCLUDE_DIR)
  string(APPEND missing "\n  utfcpp 3.2 or later (conda-forge: utfcpp; Debian: libutfcpp-dev)")
endif()
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h)
if(NOT TOMLPLUSPLUS_INCLUDE_DIR)
  string(APPEND missing "\n  toml++ 3.3 (conda-forge: tomlplusplus; Debian: libtomlplusplus-dev)")
endif()

need(pugixml "pugixml 1.11 or later (conda-forge: pugixml; Debian: libpugixml-dev)" 1.11 CONFIG)
find_path(CAPSTONE_INCLUDE_DIR capstone/capstone.h)
find_library(CAPSTONE_LIBRARY NAMES libcapstone.a capstone)
if(NOT CAPSTONE_INCLUDE_DIR OR NOT CAPSTONE_LIBRARY)
  string(APPEND missing "\n  Capstone 4 or 5 (conda-forge: libcapstone=5; Debian: libcapstone-dev)")
endif()
need(ZLIB "zlib (conda-forge: zlib; Debian: zlib1g-dev)")
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  find_path(LIBDW_INCLUDE_DIR elfutils/libdwfl.h)
  find_library(LIBDW_LIBRARY dw)
  find_library(LIBELF_LIBRARY elf)
  if(NOT LIBDW_INCLUDE_DIR OR NOT LIBDW_LIBRARY OR NOT LIBELF_LIBRARY)
    string(APPEND missing "\n  libdw (conda-forge: elfutils; Debian: libdw-dev)")
  endif()
endif()

if(missing)
  message(FATAL_ERROR "These libraries were not found:${missing}\n"
                      "Install them, or install micromamba and run tools/build, which fetches them all.")
endif()

add_library(libdwarf::dwarf UNKNOWN IMPORTED)
set_target_properties(libdwarf::dwarf PROPERTIES IMPORTED_LOCATION "${LIBDWARF_LIBRARY}"
                                                 INTERFACE_INCLUDE_DIRECTORIES "${LIBDWARF_INCLUDE_DIR}")

if(LIBDW_LIBRARY)
  add_library(libdw UNKNOWN IMPORTED)
  set_target_properties(libdw PROPERTIES IMPORTED_LOCATION "${LIBDW_LIBRARY}" INTERFACE_LINK_LIBRARIES "${LIBELF_LIBRARY}"
                                         INTERFACE_INCLUDE_DIRECTORIES "${LIBDW_INCLUDE_DIR}")
  # Both export names such as dwarf_tag, with other arguments. This puts libdwarf first; libdw's unwinder uses none.
  target_link_libraries(libdwarf::dwarf INTERFACE libdw)
endif()

add_library(capstone UNKNOWN IMPORTED)
set_target_properties(capstone PROPERTIES IMPORTED_LOCATION "${CAPSTONE_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${CAPSTONE_INCLUDE_DIR}")

# Later versions of RE2 need Abseil, which their own CMake files bring along.
find_package(re2 CONFIG QUIET)
if(NOT TARGET re2::re2)
  add_library(re2::re2 UNKNOWN IMPORTED)
  set_target_properties(re2::re2 PROPERTIES IMPORTED_LOCATION "${RE2_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${RE2_INCLUDE_DIR}")
endif()

add_library(utfcpp INTERFACE IMPORTED)
target_include_directories(utfcpp INTERFACE "${UTFCPP_INCLUDE_DIR}")
add_library(tomlplusplus INTERFACE IMPORTED)
target_include_directories(tomlplusplus INTERFACE "${TOMLPLUSPLUS_INCLUDE_DIR}")

add_library(boost_process INTERFACE IMPORTED)
target_include_directories(boost_process INTERFACE "${BOOST_PROCESS_INCLUDE_DIR}")
# Cluster kernels are often older than pidfd_open and close_range.
target_compile_definitions(boost_process INTERFACE BOOST_PROCESS_USE_STD_FS BOOST_PROCESS_V2_DISABLE_PIDFD_OPEN
                                                   BOOST_PROCESS_V2_POSIX_FORCE_DISABLE_CLOSE_RANGE)
