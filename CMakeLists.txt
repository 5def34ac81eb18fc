cmake_minimum_required(VERSION 3.22)
project(fprofdoctor VERSION 0.1.0 LANGUAGES CXX)

option(FPROFDOCTOR_TESTS "Build the tests, if Catch2 3 is found" ON)
option(FPROFDOCTOR_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# The build type of tools/test-sanitized.
set(CMAKE_CXX_FLAGS_SANITIZED "-g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS")

if(FPROFDOCTOR_SOURCES)
  include(tools/cmake/mingw.cmake)
else()
  include(tools/cmake/dependencies.cmake)
endif()
include(tools/cmake/embed.cmake)

add_library(fprofdoctor_options INTERFACE)
target_include_directories(fprofdoctor_options INTERFACE src "${PROJECT_BINARY_DIR}/generated")
target_compile_definitions(fprofdoctor_options INTERFACE FPROFDOCTOR_VERSION="${PROJECT_VERSION}")
target_compile_options(fprofdoctor_options INTERFACE -Wall -Wextra -Wconversion -Wno-missing-field-initializers
                       $<$<BOOL:${FPROFDOCTOR_WERROR}>:-Werror>)
target_link_libraries(fprofdoctor_options INTERFACE fmt::fmt nlohmann_json::nlohmann_json)

# The files of one folder compile as one unit, which takes a fraction of the time.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/cli/[^/]*$")
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "/src/host/posix/[^/]*$")
else()
  list(FILTER sources EXCLUDE REGEX "/src/host/windows/[^/]*$")
endif()
if(TARGET LIEF::LIEF)
  list(FILTER sources EXCLUDE REGEX "/src/formats/pe_only/[^/]*$")
else()
  list(FILTER sources EXCLUDE REGEX "/src/formats/lief/[^/]*$")
endif()
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
file(GLOB check_sources CONFIGURE_DEPENDS checks/*/*.cpp)
file(GLOB probe_files CONFIGURE_DEPENDS fixtures/probes/*)
write_catalogue("${PROJECT_BINARY_DIR}/generated/catalogue.cpp" "${PROJECT_BINARY_DIR}/generated/model/check_ids.hpp" ${check_sources})
write_probe_files("${PROJECT_BINARY_DIR}/generated/probe_files.cpp" ${probe_files})

add_library(fprofdoctor_core STATIC ${sources} ${check_sources} "${PROJECT_BINARY_DIR}/generated/catalogue.cpp"
                                    "${PROJECT_BINARY_DIR}/generated/probe_files.cpp")
target_link_libraries(fprofdoctor_core PUBLIC fprofdoctor_options
                      PRIVATE $<TARGET_NAME_IF_EXISTS:LIEF::LIEF> libdwarf::dwarf boost_process Threads::Threads ${CMAKE_DL_LIBS})
compile_by_folder(fprofdoctor_core ${sources} ${check_sources})

target_precompile_headers(fprofdoctor_core PRIVATE <algorithm> <filesystem> <functional> <map> <memory> <optional> <set> <span> <string> <vector> <fmt/format.h>)

add_executable(fprofdoctor  ${cli_sources} ${windows_resources})
target_link_libraries(fprofdoctor PRIVATE fprofdoctor_core CLI11::CLI11)

# Only reading and analysis are hot. The rest builds twice as fast with little optimisation.
set(cool_groups toolchain build source data report run engine render snippets clues build_files commands gather)
list(TRANSFORM cool_groups REPLACE "(.+)" "${PROJECT_BINARY_DIR}/CMakeFiles/fprofdoctor_core.dir/Unity/unity_\\1_cxx.cxx")
set_source_files_properties(${cool_groups} ${cli_sources} PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O1>")

include(GNUInstallDirs)
install(TARGETS fprofdoctor)

if(FPROFDOCTOR_TESTS)
  if(NOT TARGET Catch2::Catch2WithMain)
    find_package(Catch2 3 QUIET)
  endif()
  if(TARGET Catch2::Catch2WithMain)
    enable_testing()
    add_subdirectory(tests)
  else()
    message(STATUS "Catch2 3 was not found, so the tests are not built")
  endif()
endif()
