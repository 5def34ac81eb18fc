# shellcheck shell=bash disable=SC2154,SC2016
# A fix for a project is followed as a user would, and stock gprof must then be right.
# shellcheck source=tests/projects.sh
. "$tests/projects.sh"
needs make

test_verify_pastes_the_fix_into_a_copy() {
  needs cmake
  project cmake
  sed -i 's/ SHARED//' model/CMakeLists.txt
  local before
  before=$(fingerprint model)
  check model
  not verified pg-missing build
  check model --verify --run --program heat
  causes pg-missing
  verified pg-missing build 'diffuse'
  equal "$(fingerprint model)" "$before"
}

test_verify_finds_that_a_fix_does_not_work() {
  project make-in-order
  sed -i 's/^FC = .*/FC = .\/fc/' model/Makefile
  program model/fc 'exec gfortran "${@/#-pg/-g}"'
  make -C model
  check model --verify
  verified pg-missing failed
  not verified pg-missing build
}

test_own_library_in_cmake() {
  needs cmake
  project cmake .
  cmake -B build -DCMAKE_Fortran_FLAGS='-O2 -g -pg'
  cmake --build build --target heat
  check build --run
  causes time-in-libraries
  snippet time-in-libraries >lines
  sed -i '/LANGUAGES/r lines' CMakeLists.txt
  cmake --build build --target heat
  gives_true_profile build/heat
}

# The libtool project, with the C library's rand_r beside its own diffuse.
build_with_time_in_two_libraries() {
  sed -i 's/^  int state = 1;/&\n  unsigned seed = 1;/' wave.c
  sed -i 's/^#include <stdio.h>/&\n#include <stdlib.h>\n#include <time.h>/; s/^  printf/  while (clock() < 550000) for (int i = 0; i < 100000; i++) state ^= rand_r(\&seed);\n&/' wave.c
  autoreconf -i
  ./configure CFLAGS='-O2 -g -pg'
  make
}

test_own_library_with_a_constructor_is_not_made_an_archive() {
  project libtool
  cd model || return
  echo 'static volatile int ready; __attribute__((constructor)) static void start(void) { ready = 1; }' >>field.c
  build_with_time_in_two_libraries
  check . --run --verify --ignore stub-time
  verified time-in-libraries build 'fprofdoctor build .*--flags=-static'
  eval "$(snippet time-in-libraries)"
  local wave=../for-gprof/build-1/model/.libs/wave
  "$wave"
  prints ' diffuse$' rows "$wave"
  prints ' rand_r$' rows "$wave"
}

test_own_library_in_meson() {
  needs meson ninja
  project meson
  cd model || return
  meson setup build -Dc_args=-pg -Dc_link_args=-pg
  ninja -C build
  check build --run
  fires time-in-libraries
  eval "$(snippet time-in-libraries)"
  gives_true_profile ../for-gprof/build-1/model/*/wave
  sed -i 's/shared_library/library/' meson.build
  ninja -C build
  check build --run --verify
  verified time-in-libraries build default_library
  eval "$(snippet time-in-libraries)"
  gives_true_profile build-static/wave
}

test_own_library_in_make() {
  project make-shared
  cd model || return
  sed -i 's/-fomit-frame-pointer//; s/ -s / /; /strip /d; s/gfortran/& -g -pg/' Makefile
  make
  ./heat
  check .
  mentions time-in-libraries libstencil
  not mentions time-in-libraries static-libgfortran
  eval "$(snippet time-in-libraries)"
  gives_true_profile ../for-gprof/build-1/model/heat
}

test_libtool_is_run_through_its_wrapper_and_its_fix_lasts() {
  project libtool .
  autoreconf -i
  ./configure CFLAGS='-O3 -g -pg'
  make
  check . --run
  fires time-in-libraries
  report 'any(.choices[]; test("runs it through"))'
  not fires runtime-library-mismatch
  eval "$(snippet time-in-libraries)"
  ./config.status
  make clean all
  gives_true_profile ./wave
  equal "$(level wave field.c)" -O3
}

test_fpm_keeps_the_release_profile() {
  project fpm .
  check .
  note pg-missing
  fpm build --profile release
  check .
  causes pg-missing
  mentions pg-missing '--profile release'
  eval "$(snippet pg-missing)"
  gives_true_profile build/*/app/heat
  equal "$(level build/*/app/heat stencil.f90)" -O3
}

test_recursive_make() {
  project make-recursive .
  make
  check . --verify
  causes pg-missing
  verified pg-missing build
  eval "$(snippet pg-missing)"
  gives_true_profile bin/wave
  equal "$(level bin/wave field.c)" -O3
}

test_overhead_fix_keeps_pg_on_the_link() {
  echo 'int bump(int x) { return x + 1; }' >bump.c
  echo 'long clock(void); int bump(int); int main(void) { while (clock() < 1000000) for (int x = 0; x < 1000000;) x = bump(x); }' >app.c
  printf '%s\n' 'CFLAGS = -O2 -g -pg' 'app: app.o bump.o' $'\t$(CC) $(CFLAGS) $^ -o $@' >Makefile
  make
  check . --run
  finding profiling-overhead 'all(.fixes[]; all(.compile_flags.add[]; startswith("-O") | not))'
  jq -r '.findings[].fixes[] | select(.compile_flags.remove == ["-pg"]) | .snippet' report.json >>Makefile
  make -B
  rm gmon.out
  ./app
  test -s gmon.out
  equal "$(calls bump app)" ''
}

test_example_has_the_users_compiler_and_flags() {
  needs g++
  cp "$root"/fixtures/projects/sources/{throws.cpp,field.c} .
  sed 's/^int /extern "C" int /' field.c >field.cpp
  g++ -std=c++20 -O1 -g -funsigned-char throws.cpp field.cpp -o app
  check app
  causes pg-missing
  eval "$(snippet pg-missing)"
  gives_true_profile ./app
  prints '-O1 .*-funsigned-char' readelf --debug-dump=info app
}

test_unbuilt_cmake_and_meson() {
  needs cmake meson ninja
  project cmake
  sed -i 's/ SHARED//; s/^set(CMAKE_C_FLAGS.*/add_compile_options(-pg)/' model/CMakeLists.txt
  check model
  causes pg-missing-at-link
  mentions pg-missing-at-link CMakeLists.txt
  project meson other
  sed -i 's/shared_library/static_library/; s/, version: [^)]*//' other/meson.build
  check other --verify
  verified pg-missing build
  snippet pg-missing >lines
  sed -i '/default_options/r lines' other/meson.build
  meson setup built other
  ninja -C built
  gives_true_profile built/wave
}

test_folder_pairs_a_profile_with_its_program() {
  mkdir -p solver/build demo backup
  (cd solver/build; gcc -g -pg "$root"/fixtures/projects/sources/*.c -o app; ./app; touch -d '2 hours ago' app; touch -d '1 hour ago' gmon.out)
  gcc -g -pg "$src/behave.c" -o backup/app
  (cd demo; gcc -g -pg "$src/clone.c" -o gone; ./gone; rm gone)
  printf '\0\1\2' >Makefile
  check .
  report 'any(.choices[]; test("chose solver/build/app")) and any(.choices[]; test("passed over a build file"))'
  quiet gmon-mismatch gmon-stale
  echo 'gcc -O2 clone.c -o gone' >demo/build.sh
  check demo
  quiet no-samples
  not fires pg-missing
}

test_folder_with_a_mac_program() {
  needs clang ld.lld
  clang --target=x86_64-apple-macos11 -g -c "$src"/mac_{kernel,main}.c
  "$(clang -print-prog-name=ld64.lld)" -arch x86_64 -platform_version macos 11 11 mac_*.o -L"$src" -lSystem -o app
  check .
  report '.subject | test("app.*macOS")'
}

test_a_partial_cure_is_completed() {
  project libtool .
  build_with_time_in_two_libraries
  check . --run --verify --ignore stub-time
  verified time-in-libraries build
  eval "$(snippet time-in-libraries)"
  ./wave
  prints ' diffuse$' rows wave
  prints ' rand_r$' rows wave
}

test_makefile_that_cannot_be_forced() {
  project make-depend top/src
  builds top/src wave
  make -C top/src
  not make -B -C top/src
  builds top/src wave
  check top/src --verify
  verified pg-missing build
  prints 'make clean, then make' snippet pg-missing
  snippet pg-missing >>top/src/Makefile
  make -C top/src clean
  make -C top/src
  gives_true_profile top/bin/wave
}
