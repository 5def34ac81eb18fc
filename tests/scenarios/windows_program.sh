# shellcheck shell=bash disable=SC2154,SC2016
# fprofdoctor.exe itself, under Wine.

exe=$root/build-windows/fprofdoctor.exe
gcc_folder=$cache/windows-gcc/Library/mingw-w64
needs wine "$exe" "$win-gcc" "$new_tools/pwsh"
export LC_ALL=C.UTF-8

windows_path() { echo "Z:$(realpath "$1" | tr / '\134')"; }
native_gcc=$(windows_path "$gcc_folder/bin")
# Output goes through files, since Wine's server would hold a pipe open.
exe_runs() {
  status=0
  wine "$exe" "$@" >out.txt 2>err.txt || status=$?
}
exe_checks() { exe_runs check --format json "$@"; cp out.txt report.json; follow_verified_fixes; }
# healthy_after ID: the doctor is asked again in the window where that fix was typed.
healthy_after() {
  run_as_printed cmd "$(snippet "$1")
\"$(windows_path "$exe")\" check --format json >report.json"
  status=0
  healthy
}

test_unit_tests() {
  wine "$root/build-windows/unit_tests.exe" >out.txt 2>&1 || { cat out.txt; false; }
  prints 'All tests passed' cat out.txt
}

test_needs_nothing_installed() {
  equal "$("$win-objdump" -p "$exe" | awk '/DLL Name/ { print tolower($3) }' | grep -vE '^(dbghelp|kernel32|msvcrt|shell32|ws2_32|ntdll|user32|advapi32)\.dll$' || true)" ''
  exe_runs --version
  prints 'built-in reader' cat out.txt
  gcc "$src/behave.c" -o linux-app
  exe_runs check linux-app
  equal "$status" 2
  prints 'Linux \(ELF\) program' cat err.txt
}

test_native_gcc() {
  WINEPATH=$native_gcc exe_checks
  healthy
  quiet probe-mismatch gprof-unusable toolchain-mixed system-working-directory
  report '.subject | test("gfortran 5.3.0 \\(conda\\)")'
  WINEPATH=$native_gcc exe_checks "$(windows_path "$src/intrinsics.f90")" --run
  quiet build-failed gmon-missing gmon-mismatch
  mentions time-in-libraries 'intrinsics.f90:[0-9]+, INDEX'
  report 'any(.time.ledger[]; .kind == "library" and (.name | test("libgfortran")))'
}

# exe_profiles JQ_TEST ARGUMENT...
exe_profiles() {
  exe_runs profile --format json "${@:2}"
  jq -e 'def row(name): first(.functions[] | select(.name == name)); '"$1" out.txt >/dev/null || { cat out.txt err.txt; false; }
}

test_record_keeps_the_status_and_saves_each_rank() {
  "$win-gcc" -g -O1 -fno-inline "$src/windows_stacks.c" -o app.exe
  PMI_RANK=1 PMI_SIZE=2 exe_runs record -o run -- ./app.exe deep
  equal "$status" 0
  exe_profiles 'row("descend").total_seconds > 0.3 and .parts[0].rank == 1 and .missing_ranks == [0]' run
  exe_runs record -- cmd /c exit 5
  equal "$status" 5
  exe_runs record --pid 8 --seconds 1
  prints 'is for Linux' cat err.txt
}

test_a_run_is_recorded() {
  "$win-gcc" -g -O1 -fno-inline "$src/windows_stacks.c" -o app.exe
  "$win-gcc" -g -O1 -shared -DKERNEL "$src/windows_stacks.c" -Wl,--image-base=0x30000000 -o kernel.dll
  exe_profiles '(.parts | length) == 2 and row("worker").total_seconds > 2 * row("main_work").total_seconds' app.exe --run -- threads
  exe_profiles 'row("kernel_work") | .users and .total_seconds > 0.3 and .callers[0].name == "main"' app.exe --run -- dll
  exe_profiles 'row("descend").total_seconds > 0.3 and row("main").total_seconds > 0.3' app.exe --run -- deep
  exe_profiles 'row("burst").total_seconds > 0.7 * .seconds' app.exe --run -- naps
  exe_profiles 'row("main_work").total_seconds > 0.15 and any(.remarks[]; test("0xc0000005"))' app.exe --run -- crash
  profile '.source == "recording"' app.exe.pprof
  exe_runs profile app.exe.pprof --format html -o page.html
  prints main_work cat page.html
}

test_assembly_of_the_runtime_is_charged_to_its_caller() {
  printf '%s\n' '#include <math.h>' '#include <time.h>' 'volatile double x = 1.37, sum;' \
    'void powers(void) { for (int i = 0; i < 100000; i++) sum += pow(x, x); }' \
    'int main(void) { while (clock() < CLOCKS_PER_SEC) powers(); }' >powers.c
  "$win-gcc" -g powers.c -o app.exe
  exe_profiles 'row("powers").library_seconds > 0.6 * .seconds
    and all(.functions[] | select(.name | test("exp2l|log2l")); .users | not)' app.exe --run
}

test_a_program_behind_a_batch_file() {
  "$win-gcc" -g -O1 -fno-inline "$src/windows_stacks.c" -o app.exe
  printf '@%%*\r\n' >start.bat
  exe_profiles 'row("at_the_bottom").total_seconds > 0.3' app.exe --run --runner .\\start.bat -- deep
}

test_a_makefile_is_built() {
  export WINEPATH=$native_gcc
  mkdir 'my model'
  cp "${work[@]}" 'my model'
  printf '%b\n' 'app.exe: kernels.o main.o' '\tgfortran -s -o $@ $^' '%.o: %.f90' '\tgfortran -O1 -fomit-frame-pointer -c $<' >'my model/Makefile'
  exe_runs build 'my model' -o out --format json
  cp out.txt report.json
  healthy
  equal "$(cd 'my model'; echo *)" 'Makefile kernels.f90 main.f90'
  # Its old objects are newer than its sources, and make -B might never end.
  printf '%b\n' '-include depends' 'again:' '\t$(MAKE)' >>'my model/Makefile'
  (cd 'my model'; winrun mingw32-make; touch -d '2 minutes ago' ./*.f90; touch -d '1 minute ago' ./*.o app.exe)
  exe_profiles '(row("kernels::heavy") | .calls == 60 and .total_seconds > 0.2) and all(.remarks[]; test("threads") | not)' 'my model' --build --run --count-calls
}

test_broken_installation_first_on_path() {
  # The driver alone, without the compiler proper: what an interrupted installation leaves.
  mkdir -p 'Old GCC/bin'
  cp "$gcc_folder"/bin/{gfortran.exe,libwinpthread-1.dll} 'Old GCC/bin'
  WINEPATH="$(windows_path 'Old GCC/bin');$native_gcc"
  export WINEPATH
  exe_checks
  causes compiler-shadowed
  symptom compiler-broken compiler-shadowed
  verified compiler-shadowed probe 'set ..PATH=.*%PATH%.*env:PATH'
  healthy_after compiler-shadowed
}

test_foreign_dll_first_on_path() {
  mkdir other
  "$win-gcc" -shared "$src/mac_kernel.c" -o other/LIBGFORTRAN-3.DLL
  WINEPATH="$(windows_path other);$native_gcc"
  export WINEPATH
  exe_checks
  causes runtime-library-mismatch
  mentions runtime-library-mismatch 'other.*wins.*mingw-w64'
  verified runtime-library-mismatch probe PATH
  healthy_after runtime-library-mismatch
}

test_moved_run_in_an_awkward_folder() {
  needs "$win-gfortran"
  local folder='mes données'
  mkdir "$folder"
  (cd "$folder"; aslr_launcher; "$win-gfortran" -g -pg -static "${work[@]}" -o app.exe; winrun aslr_run.exe app.exe)
  local diagnosis='[.findings[] | {id, severity, caused_by, summary}]'
  check "$folder/app.exe"
  jq "$diagnosis" report.json >linux.json
  WINEPATH=$native_gcc exe_checks "$folder\\app.exe"
  causes aslr-enabled
  quiet debug-info-missing
  equal "$(jq "$diagnosis" report.json)" "$(cat linux.json)"
  WINEPATH=$native_gcc exe_runs repair "$folder\\app.exe" "$folder\\gmon.*" -o "$folder\\réparé"
  equal "$status" 0
  equal "$(GPROF=$win-gprof calls __kernels_MOD_heavy -S "$folder/réparé/symbols.txt" "$folder/app.exe" "$folder/réparé/gmon.out")" 60
  exe_runs profile "$folder\\app.exe" --lines
  prints 'kernels::heavy' cat out.txt
}

test_batch_file_as_compiler_that_hangs() {
  printf '@echo off\r\n:again\r\ngoto again\r\n' >slow.bat
  exe_checks --compiler .\\slow --timeout 2 --ignore gprof-missing
  causes compiler-broken
  mentions compiler-broken 'had not finished'
}

test_run_as_administrator() {
  local here=$PWD
  (cd "$WINEPREFIX/drive_c/windows/system32"; wine "$exe" check --format json >"$here/report.json" 2>"$here/err.txt") || true
  note system-working-directory
}
