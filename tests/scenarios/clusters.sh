# shellcheck shell=bash disable=SC2154,SC2016
# Old C libraries, the loader's search, and ways of linking that are seldom met.

test_old_glibc_and_a_pie() {
  old_glibc
  check --compiler ./oldcc
  causes flag-conflict
  verified flag-conflict probe no-pie
}

test_old_glibc_leaves_main_out() {
  old_glibc
  ./oldcc -g -O2 -pg -no-pie -DIN_MAIN "$src/steps.c" -o app
  check app --run
  finding code-outside-range '.severity != "note" and .caused_by == null'
  quiet timer-disturbed
  ./oldcc -g -O2 -pg -no-pie -DIN_MAIN -fno-reorder-functions "$src/steps.c" -o app
  ./app
  check app gmon.out
  quiet code-outside-range
  equal "$(calls outer app)" 4
}

test_old_glibc_and_an_optimised_probe() {
  old_glibc
  check --compiler ./oldcc --flags='-no-pie -O2 -fno-inline'
  causes code-outside-range
  verified code-outside-range probe fno-reorder-functions
}

test_old_glibc_overflows_in_silence() {
  old_glibc
  { echo 'void f(void) {} void g(void) {} int main(void) {'
  printf 'f(); g();\n%.0s' {1..300}
  echo '}'; } >sites.c
  ./oldcc -pg -no-pie sites.c -o app
  check app --run
  causes arc-limit
}

test_libraries_are_found_as_the_loader_finds_them() {
  library() { echo "$2" | gcc -xc - -xnone -shared -fPIC -o "$1" "${@:3}"; }
  local lib
  lib=$(realpath /lib64/ld-linux-x86-64.so.2 | sed 's|.*/\(lib.*\)/.*|\1|')
  mkdir -p "top/$lib" below/glibc-hwcaps/x86-64-v2
  library below/glibc-hwcaps/x86-64-v2/libc3.so 'void c3(void) {}'
  library below/libb2.so 'void c3(void); void b2(void) { c3(); }' -Lbelow/glibc-hwcaps/x86-64-v2 -lc3
  library "top/$lib/liba1.so" 'void b2(void); void a1(void) { b2(); }' -Lbelow -lb2 -Wl,--disable-new-dtags,-rpath,"$PWD/below"
  echo 'void a1(void); int main(void) { a1(); }' >main.c
  gcc -g -pg main.c -L"top/$lib" -la1 -Wl,-rpath,'$ORIGIN/top/$LIB',--allow-shlib-undefined -o app 2>/dev/null
  check app
  quiet runtime-library-mismatch
  ./app
  rm -r below/glibc-hwcaps gmon.out
  check app
  causes runtime-library-mismatch
  gcc main.c -L"top/$lib" -la1 -Wl,--allow-shlib-undefined -o plain 2>/dev/null
  check plain
  report 'all(.next[]?.command // ""; test("--run") | not) and any(.findings[]; .id == "pg-missing")'
  gcc -pg "$src/steps.c" -o other
  ./other
  check app gmon.out
  causes gmon-mismatch
  note runtime-library-mismatch
}

test_large_code_model() {
  local flags
  for flags in '-static -fno-pie' -static ''; do
    # shellcheck disable=SC2086
    gcc -g -pg -mcmodel=large $flags "$src/steps.c" -o app
    ./app
    check app gmon.out
    quiet gmon-mismatch pg-missing-at-compile
    profile 'any(.functions[]; .name == "inner" and .calls == 20)' app gmon.out
  done
}

test_clang() {
  needs clang ld.lld
  check --compiler clang --flags=-static-pie
  causes flag-conflict
  verified flag-conflict probe
  sed 's/^int main/void twin(void) { WORK(CLOCKS_PER_SEC \/ 40); }\n&/' "$src/steps.c" >twins.c
  clang -g -O2 -pg -ffunction-sections -fuse-ld=lld -Wl,--icf=all twins.c -o app
  ./app
  check app gmon.out
  mentions functions-folded 'icf=none'
  not mentions functions-folded ipa-icf
}

test_serial_stand_in_for_mpi() {
  echo 'int MPI_Init(void) { return 0; }' | gcc -xc - -shared -fPIC -o libmpiseq.so
  gcc -g -pg "$src/steps.c" -Wl,-u,MPI_Init,--no-as-needed,-rpath,"$PWD" -L. -lmpiseq -o app
  ./app
  check app gmon.out
  quiet gmon-overwritten
}

test_a_sum_has_lost_calls() {
  gfortran -g -pg "$src/contained.f90" "$src/contained_main.f90" -o app
  ./app
  gprof -s app gmon.out gmon.out
  check app gmon.sum
  mentions misattributed-calls 'gprof -s has put the calls of outer::inner'
  profile 'any(.remarks[]; test("gprof -s"))' app gmon.sum
  exits 0 repair app gmon.sum -o fixed
  not grep -q 'times and calls' out.txt
}

test_a_profile_alone_has_no_calls() {
  gcc -c "$src/steps.c"
  gcc -pg steps.o -o app
  ./app
  rm app
  check gmon.out
  finding pg-missing-at-compile '.confidence == "likely"'
}

test_cxx_without_debug_information_is_the_users() {
  printf '%s\n' '#include <map>' 'static std::map<int, int> table{{1, 2}};' 'void fill(int n) { table[n]++; }' >first.cpp
  g++ -O2 first.cpp -xc++ "$src/steps.c" -o app
  profile '.functions[0] | .name == "inner()" and .users' app --run
}

test_all_in_main_without_debug_information() {
  gcc -O2 -pg -DIN_MAIN "$src/steps.c" -o app
  ./app
  check app gmon.out
  mentions functions-inlined 'The main program has'
}
