file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
if(WIN32)
  # The first two need Linux's compilers or LIEF. Checks are pure functions, and slow to link there.
  list(FILTER unit_sources EXCLUDE REGEX "/(gprof_differential|pe_readers|example|[a-z]+_checks)\\.cpp$")
endif()
add_executable(unit_tests ${unit_sources} fuzz/targets.cpp ${windows_resources})
target_link_libraries(unit_tests PRIVATE diagnose report Catch2::Catch2WithMain)
target_compile_definitions(unit_tests PRIVATE PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(unit_tests PRIVATE -O0)
set_target_properties(unit_tests PROPERTIES UNITY_BUILD ${FPROFDOCTOR_UNITY} UNITY_BUILD_BATCH_SIZE 8)

# tools/fuzz links it with libFuzzer. It is here for the compiler's warnings and clang-tidy.
add_library(fuzz_entry OBJECT fuzz/entry.cpp)
target_link_libraries(fuzz_entry PRIVATE base)
add_dependencies(unit_tests fuzz_entry)

# One test for each file, which Catch2 can select by the tag [#name].
foreach(source IN LISTS unit_sources)
  cmake_path(GET source STEM name)
  if(name STREQUAL example)
    continue()
  endif()
  add_test(NAME "unit/${name}" COMMAND unit_tests --filenames-as-tags --rng-seed 1 "[#${name}]")
  set_tests_properties("unit/${name}" PROPERTIES SKIP_RETURN_CODE 4 TIMEOUT 600)
endforeach()

# One test for each function named test_* in the scenario scripts.
file(GLOB scenario_files CONFIGURE_DEPENDS scenarios/*.sh)
foreach(file IN LISTS scenario_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  cmake_path(GET file STEM group)
  file(STRINGS "${file}" functions REGEX "^test_[a-z0-9_]+\\(\\)")
  list(TRANSFORM functions REPLACE "^test_([a-z0-9_]+).*" "\\1")
  foreach(name IN LISTS functions)
    add_test(NAME "${group}/${name}" COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run-scenario" $<TARGET_FILE:fprofdoctor> ${group} ${name})
    set_tests_properties("${group}/${name}" PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  endforeach()
endforeach()
# These build with every core.
set_tests_properties(shipping/install_from_a_git_url shipping/packages_work_in_a_bare_environment PROPERTIES RUN_SERIAL ON)
