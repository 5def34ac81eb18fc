# shellcheck shell=bash disable=SC2154,SC2016
# Advice that would be wrong for this program is not given.
# shellcheck source=tests/projects.sh
. "$tests/projects.sh"

test_the_writer_is_found_among_many_newer_programs() {
  mkdir build
  answering main.c 42
  gcc -O2 -g -pg main.c -o build/solver
  (cd build; ./solver)
  touch -d '2 hours ago' build/solver
  touch -d '1 hour ago' build/gmon.out
  put test.c 'int main(void) { return 0; }'
  gcc -pg test.c -o build/check0
  for i in $(seq 70); do cp build/check0 "build/check$i"; done
  check build
  quiet gmon-mismatch
  prints 'chose build/solver' cat report.json
  check build/check1 build/gmon.out
  mentions gmon-mismatch 'build/solver, which it fits'
}

test_static_pie_without_its_start_file() {
  needs arm-linux-gnueabihf-gcc
  check --compiler arm-linux-gnueabihf-gcc --link-flags=-static-pie
  causes flag-conflict
  verified flag-conflict probe static-pie
  put post.txt 'I want to use gprof, but linking fails:' 'gcc -pg -static-pie main.c -o app' \
    '/usr/bin/ld: cannot find grcrt1.o: No such file or directory'
  check post.txt
  causes flag-conflict
}

test_prebuilt_archives_are_not_to_be_compiled() {
  answering model/src/main.c 'vendor_solve() + own_helper()' 'int vendor_solve(void), own_helper(void);'
  put elsewhere/far/away/vendor.c 'int vendor_solve(void) { return 42; }'
  put model/src/helper.c 'int own_helper(void) { return 0; }'
  (cd elsewhere/far/away; gcc -O2 -c vendor.c -o ../../../bare.o; gcc -O2 -g -c vendor.c -o ../../../with_lines.o)
  rm -r elsewhere
  local object
  for object in bare.o with_lines.o; do
    (cd model/src; gcc -O2 -g -pg main.c helper.c "../../$object" -o ../../app)
    check app
    quiet pg-partial
  done
  (cd model/src; gcc -O2 -c helper.c; gcc -O2 -g -pg main.c helper.o ../../with_lines.o -o ../../app)
  check app
  mentions pg-partial own_helper
  not mentions pg-partial vendor
}

test_a_boards_profiling_runtime_is_not_to_be_compiled() {
  needs arm-linux-gnueabihf-gcc make
  put board/main.c 'void step(void) {}' 'int main(void) { step(); return 0; }'
  put board/profil.c 'int profil(char *samples, int size) { return size; }' 'void SysTick_Handler(void) {}'
  put board/Makefile 'CC = arm-linux-gnueabihf-gcc' 'app:' '>$(CC) -g -c profil.c' '>$(CC) -g $(PG) main.c profil.o -o app'
  make -C board PG=-pg
  check board
  quiet pg-partial
  make -B -C board
  check board
  causes pg-missing
  report 'all(.next[]; .command // "" | test("--build --run") | not)'
}

test_no_error_bar_without_samples() {
  put quick.c 'void step(void) {}' 'int main(void) { step(); return 0; }'
  gcc -g -pg quick.c -o app
  # A tick may fall in even this run.
  until ./app; "$doctor" profile app gmon.out >shown.txt; grep -q ' 0 samples' shown.txt; do :; done
  prints step cat shown.txt
  not grep -F '+-' shown.txt
}

test_makefile_whose_rules_have_their_own_flags() {
  needs make
  answering model/stream.c 42
  put model/Makefile 'CC = gcc' 'CFLAGS = -O2' 'all: stream_c.exe' 'stream_c.exe: stream.c' '>$(CC) $(CFLAGS) stream.c -o $@' \
    'stream.icc: stream.c' '>icc -O3 -xCORE-AVX2 stream.c -o stream.omp.icc'
  make -C model
  check model --verify
  verified pg-missing build
}
