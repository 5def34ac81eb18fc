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
