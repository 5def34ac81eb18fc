# shellcheck shell=bash disable=SC2154,SC2016
# The doctor's build computes what the user's own build computes, and the run is the program's.
# shellcheck source=tests/projects.sh
. "$tests/projects.sh"
needs make

both_answer() {
  records_answer "$@"
  builds_answer "$@"
}
cmake_lists() { put model/CMakeLists.txt 'cmake_minimum_required(VERSION 3.16)' "$@"; }

test_edited_configuration_and_order_of_jobs() {
  answering model/main.c 'SIZE + HALO' '#include "config.h"' '#include "halo.h"'
  put model/config.def.h '#define SIZE 1'
  put model/Makefile 'all: halo app' 'halo:' '>sleep 0.5; echo "#define HALO 2" >halo.h' 'app: main.c config.h' \
    '>$(CC) -O2 main.c -o app' 'config.h:' '>cp config.def.h $@'
  make -C model
  put model/config.h '#define SIZE 40'
  put model/halo.h '#define HALO 0'
  both_answer 42 model
  jq -e 'all(.functions[]; .calls == null)' profile.json >/dev/null
  check model
  not grep -F 'make -B' report.json
}

test_version_from_git() {
  needs git
  answering model/main.c 'atoi(VERSION)'
  put model/Makefile 'app: main.c' ">\$(CC) -O2 -DVERSION='\"\$(shell git describe --tags)\"' main.c -o app"
  git init -q model
  git -C model -c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m first
  git -C model tag 42
  both_answer 42 model
}

test_cmake_cache_and_toolchain_file() {
  needs cmake
  answering model/main.c 'TILE + HALO'
  cmake_lists 'project(app C)' 'set(TILE 1 CACHE INTERNAL "")' 'add_executable(app main.c)' \
    'target_compile_definitions(app PRIVATE TILE=${SIZE})'
  put model/out/fast/site.cmake 'add_compile_definitions(HALO=2)'
  cmake -S model -B model/out/fast -DCMAKE_BUILD_TYPE=Release -DSIZE:INTERNAL=40 -DCMAKE_TOOLCHAIN_FILE="$PWD/model/out/fast/site.cmake"
  both_answer 42 model
}

test_meson_native_file() {
  needs meson ninja
  answering model/main.c 'SIZE'
  put model/meson.build "project('app', 'c')" "executable('app', 'main.c')"
  put model/site.ini '[built-in options]' "c_args = ['-DSIZE=42']"
  (cd model; meson setup build --native-file site.ini --buildtype=release)
  both_answer 42 model
}

test_constructors_and_block_data_are_linked_in() {
  needs cmake
  answering model/main.c 'registered + cells_()' 'extern int registered; int cells_(void);'
  put model/registry.c 'int registered;'
  put model/solver.c 'extern int registered;' '__attribute__((constructor)) static void enter(void) { registered += 2; }'
  put model/defaults.f90 'block data defaults' 'common /grid/ n' 'data n /40/' 'end'
  put model/cells.f90 'integer function cells()' 'common /grid/ n' 'cells = n' 'end'
  cmake_lists 'project(app C Fortran)' 'add_compile_options(-O2)' 'add_library(parts SHARED registry.c solver.c defaults.f90 cells.f90)' \
    'add_executable(app main.c)' 'target_link_libraries(app parts)'
  both_answer 42 model
  equal "$(calls cells_ "$built")" 1
}

test_library_that_a_plugin_shares_stays_shared() {
  answering model/main.c 'ask()' '#include <dlfcn.h>' 'extern int state;' \
    'static int ask(void) { state = 42; return ((int (*)(void))dlsym(dlopen("plugin.so", RTLD_NOW), "value"))(); }'
  put model/state.c 'int state;'
  put model/plugin.c 'extern int state;' 'int value(void) { return state; }'
  put model/Makefile 'L = -O2 -L. -lstate -Wl,-rpath,$(CURDIR)' 'app:' '>$(CC) -O2 -fPIC -shared state.c -o libstate.so' \
    '>$(CC) -fPIC -shared plugin.c $L -o plugin.so' '>$(CC) main.c $L -ldl -o app'
  both_answer 42 model
  mentions time-in-libraries 'libstate.so stayed shared'
}

test_results_beside_the_program_are_kept() {
  answering model/main.c 'save(argv[0])' 'static int save(const char *self) {' \
    '  char name[4096]; snprintf(name, sizeof name, "%s.result", self);' \
    '  FILE *file = fopen(name, "w"); fputs("energy", file); return fclose(file); }'
  put model/Makefile 'app: main.c' '>$(CC) -O2 main.c -o app'
  records_answer 0 model
  prints 'wrote app.result.*see app-results-1' cat err.txt
  equal "$(cat app-results-1/app.result)" energy
}

test_the_build_is_kept_for_a_second_command() {
  answering model/main.c 'argc > 1 ? atoi(argv[1]) : (exit(3), 0)'
  put model/Makefile 'all:' '>$(CC) -O2 main.c -o heat; cp heat wave'
  mkdir tmp
  export TMPDIR=$PWD/tmp
  refused '2 programs: heat and wave' profile model --build --run
  eval "$(grep '^  fprofdoctor profile .*/wave ' err.txt) -o wave.txt -- 42" >out.txt
  equal "$(cat out.txt)" 'answer 42'
  exits 1 profile model --build --run --program heat
  prints 'ended with status 3' head -3 out.txt
  eval "$(grep '^  fprofdoctor profile .*/heat ' err.txt) -o heat.txt -- 43" >out.txt
  equal "$(cat out.txt)" 'answer 43'
  prints 'main.c:' cat heat.txt
  rm -r tmp/*
  exits 0 profile model --build --run --program heat -- 1
  equal "$(ls tmp)" ''
}

test_the_program_with_the_projects_name_is_run() {
  answering heat-1.2/main.c SIZE
  put heat-1.2/Makefile 'all:' '>$(CC) -O2 -DSIZE=1 main.c -o convert' '>$(CC) -O2 -DSIZE=42 main.c -o heat'
  records_answer 42 heat-1.2
  prints 'running heat, one of 2' cat err.txt
}

test_no_optimisation_is_named_with_its_option() {
  needs cmake
  answering model/main.c 42
  cmake_lists 'project(app C)' 'add_executable(app main.c)'
  exits 0 profile model --build --run
  prints '--build-args=-DCMAKE_BUILD_TYPE=Release' head -24 out.txt
  exits 0 profile model --build --run --build-args=-DCMAKE_BUILD_TYPE=Release
  not grep unoptimized out.txt
  exits 0 profile model --build --run --flags=-O2
  not grep unoptimized out.txt
}

test_failed_build_is_written_as_asked() {
  put model/main.f90 'use gridfiles' 'end'
  put model/Makefile 'app:' '>gfortran main.f90 -o app'
  exits 1 profile model --build --run
  prints 'main.f90:1:.*Cannot open module file' cat out.txt
  exits 1 profile model --build --run --format json -o report.json
  mentions build-failed 'Cannot open module file'
  exits 1 profile model --build --run --format html -o report.html
  prints 'Cannot open module file' cat report.html
  not test -s out.txt
}

test_output_and_status_are_the_programs() {
  answering model.c 'argc > 1 ? (exit(3), 0) : 42'
  gcc -O2 -g -pg model.c -o app
  exits 0 profile app --run -o profile.txt
  equal "$(cat out.txt)" 'answer 42'
  exits 1 profile app --run -- fail
  prints 'status 3' head -3 out.txt
  exits 1 check app --run -- fail
  prints 'status 3' head -6 out.txt
}

test_shared_formats_hide_arguments_values_and_home() {
  local command input format
  answering home/acct4071/model.c 'fprintf(stderr, "using %s\n", argv[2])'
  gcc -O2 -g -pg "$PWD/home/acct4071/model.c" -o home/acct4071/app
  export HOME=$PWD/home/acct4071 USER=acct4071 LD_PROFILE=v4lue77
  "$doctor" check "$HOME/app" --run --format json -o stored.json --runner 'env KEY=k3y9f2' -- --password hunter || [ $? = 1 ]
  grep -q hunter stored.json
  for command in 'check stored.json markdown' 'check stored.json plain' 'check stored.json html' \
    'profile app.pprof '{markdown,html,pprof,folded,callgrind}; do
    read -r command input format <<<"$command"
    "$doctor" "$command" "$input" --format "$format" -o "$command.$format" || [ $? = 1 ]
    gzip -dcf "$command.$format" >plain
    grep -aq relax plain
    not grep -aoE '.{0,40}(acct4071|hunter|k3y9f2|v4lue77)' plain
  done
  prints acct4071 "$doctor" profile app.pprof --format callgrind --no-redact
}

test_own_library_in_an_environments_prefix() {
  mkdir -p prefix/{lib,conda-meta}
  answering model/solve.c 42 '#define main solve'
  put model/driver.c 'int solve(int, char **);' 'int main(void) { return solve(0, 0); }'
  gcc -O2 -g -fPIC -shared "$PWD/model/solve.c" -o prefix/lib/libsolve.so
  gcc -O2 model/driver.c -Lprefix/lib -lsolve -Wl,-rpath,"$PWD/prefix/lib" -o app
  profile '(.functions[0] | .name == "relax" and .users) and all(.remarks[]; test("with -g") | not)' app --run
  rm model/solve.c
  profile '.functions[0].users | not' app --run
}
