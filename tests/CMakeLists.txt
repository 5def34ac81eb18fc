file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
if(WIN32)
  # Linking is slow there, so only what can differ on Windows: files, paths, text and the sizes of numbers.
  list(FILTER unit_sources INCLUDE REGEX "/(binaries|gmon|limits|recordings|snippets|text_formats|windows)\\.cpp$")
endif()
add_library(unit_objects OBJECT ${unit_sources} fuzz/targets.cpp)
target_link_libraries(unit_objects PUBLIC diagnose report Catch2::Catch2)
target_compile_definitions(unit_objects PRIVATE PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(unit_objects PRIVATE -O0)
set_target_properties(unit_objects PROPERTIES UNITY_BUILD ${FPROFDOCTOR_UNITY} UNITY_BUILD_BATCH_SIZE 8)

add_executable(unit_tests ${windows_resources})
target_link_libraries(unit_tests PRIVATE unit_objects Catch2::Catch2WithMain)

# The same tests, with the subjects that read untrusted bytes compiled again under the sanitizers. Their objects come
# before the libraries, and so win. ASan catches what the UBSan checks that are left out would, at half the build time.
if(NOT WIN32)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=null,alignment,vptr,pointer-overflow,object-size,nonnull-attribute
                 -fno-sanitize-recover=all)
  add_executable(sanitized_tests EXCLUDE_FROM_ALL)
  foreach(subject base binary profile gprof project posts)
    get_target_property(sources ${subject} SOURCES)
    list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/" REGEX "^src/")
    foreach(source IN LISTS sources)
      get_source_file_property(unit "${source}" DIRECTORY "${PROJECT_SOURCE_DIR}" UNITY_GROUP)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${unit}")
    endforeach()
    add_library(sanitized_${subject} OBJECT EXCLUDE_FROM_ALL ${sources})
    target_include_directories(sanitized_${subject} SYSTEM PRIVATE $<TARGET_PROPERTY:${subject},INCLUDE_DIRECTORIES>)
    target_compile_definitions(sanitized_${subject} PRIVATE $<TARGET_PROPERTY:${subject},COMPILE_DEFINITIONS> _GLIBCXX_ASSERTIONS)
    target_compile_options(sanitized_${subject} PRIVATE -O0 -g1 ${sanitizers})
    set_target_properties(sanitized_${subject} PROPERTIES UNITY_BUILD ${FPROFDOCTOR_UNITY} UNITY_BUILD_MODE GROUP
                                                          EXPORT_COMPILE_COMMANDS OFF)
    target_link_libraries(sanitized_tests PRIVATE sanitized_${subject})
  endforeach()
  target_link_libraries(sanitized_tests PRIVATE unit_objects Catch2::Catch2WithMain)
  target_link_options(sanitized_tests PRIVATE ${sanitizers})
endif()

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
    # A recording must be right with each way of sampling. The usual run has the best one that the machine allows.
    set(samplers "")
    if(group MATCHES "^(record|record_command|speed|watching)$")
      set(samplers tracer hardened)
    elseif(group STREQUAL faithful)
      set(samplers tracer unprivileged no_ptrace hardened)
    endif()
    foreach(sampler IN LISTS samplers)
      add_test(NAME "${group}/${name}/${sampler}" COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run-scenario" $<TARGET_FILE:fprofdoctor> ${group} ${name})
      set_tests_properties("${group}/${name}/${sampler}" PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT SAMPLER=${sampler})
    endforeach()
  endforeach()
endforeach()
# These build with every core.
set_tests_properties(shipping/install_from_a_git_url shipping/packages_work_in_a_bare_environment PROPERTIES RUN_SERIAL ON)
