# shellcheck shell=bash disable=SC2154,SC2016,SC1003
# Each snippet is applied with the real tool, and the fault must then be gone.

sources() {
  sed s/0.0078/0/ "$src/kernels.f90" >kernels.f90
  cp "$src/main.f90" "$src/mac_kernel.c" .
  echo 'int from_cxx() { return 1; }' >extra.cpp
}
counts_calls() { rm -f gmon.out; "$1"; equal "$(calls __kernels_MOD_heavy "$1")" 60; }

test_makefile_with_its_own_variable_names() {
  needs make
  sources
  echo 'MYOPTS = -g -pg' >flags.mk
  printf '%s\n' 'include flags.mk' 'COMPILER = gfortran' 'STAMP := $(shell touch evaluated)' 'LINKOPTS = -Wl,-s' \
    'app: kernels.o main.o' $'\t$(COMPILER) $(LINKOPTS) $^ \\' $'\t  -o $@' '%.o: %.f90' $'\t$(COMPILER) $(MYOPTS) -c $<' >Makefile
  check Makefile
  causes pg-missing-at-link
  mentions pg-missing-at-link 'Makefile:6'
  not test -e evaluated
  snippet pg-missing-at-link >>Makefile
  check .
  causes symbols-stripped
  snippet symbols-stripped >>Makefile
  make -s
  counts_calls ./app
  check - < <(make -n -B)
  healthy
}

test_flags_that_only_running_could_tell() {
  printf '%s\n' 'app: a.f90' $'\t$(FC) $(shell ./flags) $^ -o $@' >Makefile
  check Makefile
  causes
  report 'any(.checks[]; .id == "pg-missing" and .status == "unknown" and (.reason | test("make -n")))'
}

test_makefile_that_was_not_seen() {
  needs make
  sources
  printf '%s\n' 'FC = gfortran' 'app: kernels.f90 main.f90' $'\t$(FC) $^ -o $@' >Makefile
  make -s
  check app --build-system make
  snippet pg-missing >>Makefile
  make -s -B
  counts_calls ./app
}

test_shell_script_with_a_response_file() {
  sources
  echo '-g -pg' >options
  program build.sh 'FC=${FC:-gfortran}' 'ccache() { "$@"; }' 'ccache $FC @options -c kernels.f90 main.f90 2>&1' '$FC kernels.o main.o -o app # -pg'
  check build.sh
  causes pg-missing-at-link
  ./build.sh
  eval "$(snippet pg-missing-at-link)"
  counts_calls ./app
}

test_cmake_links_with_the_cxx_driver() {
  needs cmake make ninja g++
  sources
  local generator
  for generator in 'Unix Makefiles' Ninja; do
    printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(p Fortran CXX)' '#HERE' 'add_executable(app kernels.f90 main.f90 extra.cpp)' >CMakeLists.txt
    rm -rf build gmon.out
    cmake -G "$generator" -B build -DCMAKE_Fortran_COMPILER=gfortran -DCMAKE_Fortran_FLAGS=-pg -DCMAKE_EXE_LINKER_FLAGS=-s -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    check build
    causes pg-missing-at-link pg-partial
    check build/compile_commands.json
    causes pg-partial
    cmake --build build
    check build
    causes pg-missing-at-link symbols-stripped
    { snippet pg-missing-at-link; snippet symbols-stripped; } >lines
    sed -i '/#HERE/r lines' CMakeLists.txt
    cmake --build build
    counts_calls build/app
  done
}

test_meson_links_with_the_c_driver() {
  needs meson ninja
  sources
  printf '%s\n' "project('p', 'fortran', 'c')" '#HERE' "executable('app', 'kernels.f90', 'main.f90', 'mac_kernel.c')" >meson.build
  meson setup build -Dfortran_args=-pg -Dfortran_link_args=-pg
  check build
  causes pg-missing-at-link pg-partial
  snippet pg-missing-at-link >lines
  sed -i '/#HERE/r lines' meson.build
  ninja -C build
  counts_calls build/app
}

test_fpm_links_again() {
  needs "$new_tools/fpm"
  fpm() { "$new_tools/fpm" "$@"; }
  sources
  mkdir src app
  mv kernels.f90 mac_kernel.c src
  mv main.f90 app
  echo 'name = "model"' >fpm.toml
  fpm build --flag '-pg -g' --c-flag '-pg -g' --cxx-flag '-pg -g' --link-flag -s
  check .
  causes symbols-stripped
  eval "$(snippet symbols-stripped)"
  counts_calls build/*/app/model
  check .
  quiet pg-partial
}

test_batch_file_under_cmd() {
  local gcc_folder=$cache/windows-gcc/Library/mingw-w64/bin
  needs wine
  [ -d "$gcc_folder" ] || needs "$gcc_folder"
  sources
  printf 'set "OPTS=-g -pg"\r\ngfortran %%OPTS%% -c kernels.f90 ^\r\n main.f90\r\ngfortran kernels.o main.o -o "my model.exe"\r\n' >build.bat
  check build.bat
  causes pg-missing-at-link
  { head -3 build.bat; snippet pg-missing-at-link | sed 's/$/\r/'; printf '"my model.exe"\r\n'; } >fixed.bat
  WINEPATH=Z:$(realpath "$gcc_folder") winrun cmd /c fixed.bat
  profile 'any(.functions[]; .name == "kernels::heavy" and .calls == 60)' 'my model.exe'
  check fixed.bat
  causes aslr-enabled
}

test_wrapper_scripts() {
  needs libtool
  libtool --tag=CC --mode=compile gcc -g -pg -c "$src/mac_kernel.c"
  libtool --tag=CC --mode=link gcc mac_kernel.lo -rpath /usr/local/lib -o libk.la
  gcc -g -pg -c "$src/behave.c"
  libtool --tag=CC --mode=link gcc -pg behave.o libk.la -o app
  ./app
  check app gmon.out
  causes wrapper-script
  verified wrapper-script data .libs
  gcc -g -pg "$src/behave.c" -o real.bin
  program start 'exec "$(dirname "$0")/real.bin" "$@"'
  check start --run
  healthy
  note wrapper-script
}
