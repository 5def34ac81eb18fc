# The libraries for the Windows cross-build, from the folders that tools/build-windows prepares. There is no LIEF here.
enable_language(C RC)
find_package(Threads REQUIRED)
add_link_options(-static -s -Wl,--wrap=mbrtowc)
add_compile_definitions(_WIN32_WINNT=0x0A00 NOMINMAX WIN32_LEAN_AND_MEAN FMT_HEADER_ONLY)
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
set(windows_resources "${PROJECT_SOURCE_DIR}/src/host/windows/resources.rc")

foreach(library fmt::fmt nlohmann_json::nlohmann_json CLI11::CLI11 boost_process utfcpp tomlplusplus)
  add_library(${library} INTERFACE IMPORTED)
  target_include_directories(${library} INTERFACE "${FPROFDOCTOR_HEADERS}")
endforeach()
target_compile_definitions(boost_process INTERFACE BOOST_PROCESS_USE_STD_FS)
target_link_libraries(boost_process INTERFACE ws2_32 ntdll shell32)

block()
  set(CMAKE_POLICY_VERSION_MINIMUM 3.10)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(BUILD_DWARFDUMP OFF)
  set(ENABLE_DECOMPRESSION OFF)
  add_subdirectory("${FPROFDOCTOR_SOURCES}/dwarfutils" libdwarf EXCLUDE_FROM_ALL SYSTEM)
endblock()
if(NOT TARGET libdwarf::dwarf)
  add_library(libdwarf::dwarf ALIAS dwarf)
endif()

file(GLOB re2_sources "${FPROFDOCTOR_SOURCES}/re2/re2/*.cc")
list(FILTER re2_sources EXCLUDE REGEX "/(filtered_re2|mimics_pcre|prefilter|prefilter_tree|set)\\.cc$")
add_custom_command(OUTPUT perl_groups.cc COMMAND perl "${FPROFDOCTOR_SOURCES}/re2/re2/make_perl_groups.pl" > perl_groups.cc)
add_library(re2 STATIC ${re2_sources} perl_groups.cc "${CMAKE_CURRENT_LIST_DIR}/re2_ascii.cpp"
            "${FPROFDOCTOR_SOURCES}/re2/util/rune.cc" "${FPROFDOCTOR_SOURCES}/re2/util/strutil.cc")
target_include_directories(re2 SYSTEM PUBLIC "${FPROFDOCTOR_SOURCES}/re2")
add_library(re2::re2 ALIAS re2)

add_library(pugixml STATIC "${FPROFDOCTOR_SOURCES}/pugixml/src/pugixml.cpp")
target_compile_definitions(pugixml PUBLIC PUGIXML_NO_XPATH)
target_include_directories(pugixml SYSTEM PUBLIC "${FPROFDOCTOR_SOURCES}/pugixml/src")
add_library(pugixml::pugixml ALIAS pugixml)

# A Windows doctor reads PE files alone, whose MinGW programs are for x86.
# The processors that a Windows program can be for.
file(GLOB capstone_sources "${FPROFDOCTOR_SOURCES}/capstone/*.c" "${FPROFDOCTOR_SOURCES}/capstone/arch/X86/*.c"
     "${FPROFDOCTOR_SOURCES}/capstone/arch/AArch64/*.c")
add_library(capstone STATIC ${capstone_sources})
target_compile_definitions(capstone PRIVATE CAPSTONE_HAS_X86 CAPSTONE_HAS_ARM64 CAPSTONE_USE_SYS_DYN_MEM)
target_compile_options(capstone PRIVATE -w)
target_include_directories(capstone SYSTEM PUBLIC "${FPROFDOCTOR_SOURCES}/capstone/include")

add_library(ZLIB::ZLIB INTERFACE IMPORTED)
target_link_libraries(ZLIB::ZLIB INTERFACE z)

# An archive of its many sections would take a minute to index.
add_library(catch2 OBJECT EXCLUDE_FROM_ALL "${FPROFDOCTOR_SOURCES}/catch2/extras/catch_amalgamated.cpp")
target_compile_options(catch2 PRIVATE -O0)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/catch2-include/catch2/catch_test_macros.hpp"
     CONTENT "#include <catch_amalgamated.hpp>\n")
target_include_directories(catch2 SYSTEM PUBLIC "${FPROFDOCTOR_SOURCES}/catch2/extras" "${PROJECT_BINARY_DIR}/catch2-include")
add_library(Catch2::Catch2WithMain ALIAS catch2)
add_library(Catch2::Catch2 ALIAS catch2)
