# shellcheck shell=bash disable=SC2154,SC2034
# What the scenarios with whole projects share.

unset FFLAGS FCFLAGS CFLAGS CXXFLAGS LDFLAGS CXX MAKEFLAGS CMAKE_BUILD_TYPE CMAKE_GENERATOR
fprofdoctor() { "$doctor" "$@"; }

# project KIND [FOLDER]
project() {
  local folder=${2:-model}
  mkdir -p "$folder"
  cp -R "$root/fixtures/projects/"{sources,"$1"}/. "$folder"
  [ "$1" != libtool ] || needs autoreconf automake libtoolize
  [ "$1" = fpm ] || return 0
  needs "$new_tools/fpm"
  only_tools "$PWD/.fpm" "$new_tools/fpm"
  PATH=$PATH:$PWD/.fpm
  (cd "$folder"; mkdir src app; mv stencil.f90 src; mv heat.f90 app)
}

# Names, kinds, rights, times, links and contents.
fingerprint() { (cd "$1"; find . -printf '%p %y %m %T@ %l\n' -type f -exec cksum {} + | sort | cksum); }

# gives_true_profile PROGRAM: after a fresh run, stock gprof puts diffuse first, with all of its calls.
gives_true_profile() {
  rm -f gmon.out
  "$1" >/dev/null
  prints '^ *[0-9.]+ +[0-9.]+ +[0-9.]+ +25 .*diffuse$' head -1 <(rows "$1")
}

# level PROGRAM SOURCE: the -O that the file was compiled with.
level() {
  readelf --debug-dump=info --dwarf-depth=1 "$1" | grep -B3 "DW_AT_name.*[ /]$2\$" | grep -o -- ' -O[^ ]*' | tail -1 | tr -d ' '
}

# builds FOLDER NAME [ARGUMENT...]: the folder stays as it was, and the program, which becomes $built, is right.
builds() {
  local before
  before=$(fingerprint "$1")
  "$doctor" build "$1" -o 'for gprof' --format json "${@:3}" >report.json
  equal "$(fingerprint "$1")" "$before"
  built=$(jq -er --arg name "/$2" '.programs[] | select(endswith($name))' report.json)
  [[ $built == "$(pwd -P)/for gprof/"* ]]
  gives_true_profile "$built"
}

# recipe_builds FOLDER: with no doctor and no earlier output, the recipe makes $built again.
recipe_builds() {
  local inside=${built#*/build-[0-9]/*/}
  jq -er .recipe report.json >recipe.sh
  rm -rf 'for gprof'
  mv "$1" elsewhere
  (cd elsewhere; sh ../recipe.sh)
  gives_true_profile "elsewhere/$inside"
}

# put FILE LINE...: a line that starts with > gets a tab in its place.
put() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "${@:2}" | sed 's/^>/\t/' >"$1"
}

# answering FILE EXPRESSION [DECLARATION...]: a C program that works a little, and prints "answer" and the value.
answering() {
  put "$1" '#include <stdio.h>' '#include <stdlib.h>' "${@:3}" "#define ANSWER ($2)"
  cat "$src/answer.c" >>"$1"
}

# records_answer VALUE ARGUMENT...: `profile --build --run` ends in a profile of the program that prints this.
records_answer() {
  exits 0 profile "${@:2}" --build --run --format json -o profile.json
  equal "$(cat out.txt)" "answer $1"
  jq -e 'any(.lines[]; .function == "relax")' profile.json >/dev/null
}

# builds_answer VALUE ARGUMENT...: `build` makes a gprof build, which becomes $built, and prints this.
builds_answer() {
  "$doctor" build "${@:2}" -o out --format json >report.json || [ $? = 1 ]
  built=$(jq -er '.programs[0]' report.json)
  equal "$("$built")" "answer $1"
  equal "$(calls relax "$built")" 1
}
