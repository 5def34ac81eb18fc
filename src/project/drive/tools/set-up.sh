# shellcheck shell=sh disable=SC2154
# Wrappers first on PATH add the flags to every call of a compiler, whatever the build files say.
printf '%s\n' "$PATH" >"$tools/path"
echo '#!/bin/sh' >"$tools/strip"
chmod +x "$tools/wrapper" "$tools/strip"
flags=$(grep -v '^-static' "$tools/flags" | tr '\n' ' ')
case " $flags" in *' -pg '*) dropped='s fomit-frame-pointer' ;; *) dropped=s ;; esac

# A GCC that is called by its whole path finds these specs on LIBRARY_PATH, and takes them in place of its own.
add_specs() {
  specs=$("$1" -print-file-name=specs) && place=$tools/specs/$("$1" -dumpmachine)/$("$1" -dumpversion) || return 0
  [ ! -e "$place/specs" ] || return 0
  if [ "$specs" != specs ]; then own=$(cat "$specs"); else own=$("$1" -dumpspecs) || return 0; fi
  mkdir -p "$place"
  printf '%s\n\n*self_spec:\n+ %s %s\n\n' "$own" "$(echo " $dropped" | sed 's/ / %</g')" "$flags" >"$place/specs"
}
rm -rf "$tools/specs"
while IFS= read -r compiler; do
  case ${compiler##*/} in cc | c++ | f95 | *gcc* | *g++* | *gfortran*) add_specs "$compiler" 2>/dev/null </dev/null ;; esac
  case $compiler in */*) ;; *) ln -sf wrapper "$tools/$compiler" ;; esac
done <"$tools/compilers"
export PATH="$tools:$PATH" LIBRARY_PATH="$tools/specs${LIBRARY_PATH:+:$LIBRARY_PATH}"
# The same for Clang.
CCC_OVERRIDE_OPTIONS="#$(echo " $dropped" | sed 's/ / x-/g')$(echo " ${flags% }" | sed 's/ / +/g')"
# A cache would hand back objects that lack the flags.
export CCC_OVERRIDE_OPTIONS CCACHE_DISABLE=1
