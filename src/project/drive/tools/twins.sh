# shellcheck shell=sh
# twins TOOLS COMPILER WORD...: follows a link that has succeeded, since gprof sees only the program's own file.
# A shared library gets a twin, which is one object of the same inputs. A program is linked again with the twins of its
# libraries, unless it might then compute something else.
twins=$1/libraries compiler=$2 static=$(grep '^-static' "$1/flags")
shift 2
output=a.out last=
for word; do
  [ "$last" != -o ] || output=$word
  last=$word
done

quoted() { printf '%s\n' "$@" | sed 's/[^[:alnum:]]/\\&/g'; }
tagged() { readelf -d "$2" | sed -n "s/.*($1).*\[\(.*\)\]/\1/p"; }
stem_of() { stem=${1##*/} && stem=${stem#-l} && stem=${stem#:} && stem=${stem#lib} && stem=${stem%%.so*}; }
whole() { case $1 in /*) echo "$1" ;; *) echo "$PWD/$1" ;; esac; }
is_own() {
  [ ! -f "$1" ] || set -- "$(readlink -f "$1")"
  stem_of "$1" && [ -f "$twins/$stem.o" ]
}
routines_of() { nm --defined-only "$@" | awk '$2 ~ /^[TW]$/ { sub(/@.*/, "", $3); print $3 }'; }

make_twin() {
  name=$(tagged SONAME "$output")
  stem_of "${name:-$output}"
  twin=$twins/$stem last=
  mkdir -p "$twins" && rm -f "$twin.o"
  for word; do
    shift
    case $last in -o | -soname | -Wl,-soname) last= && continue ;; -L) word=-L$word ;; -Xlinker) word=-Wl,$word ;; esac
    last=$word
    case $word in
      -Wl,*-init[=,]* | -Wl,*-fini[=,]* | -Wl,*-wrap[=,]* | -Wl,*-defsym[=,]*) exit ;;
      -Wl,--whole-archive | -Wl,--no-whole-archive | [!-]*.o) set -- "$@" "$word" ;;
      -L?*) quoted "-L$(whole "${word#-L}")" ;;
      [!-]*.so | [!-]*.so.*) is_own "$word" || quoted "$(whole "$word")" ;;
      -l*) is_own "$word" || quoted "$word" ;;
      -Wl,-rpath[=,]/* | -fopenmp | -pthread) quoted "$word" ;;
      -o | -L | -Xlinker | -shared | -Wl,*) ;;
      *) set -- "$@" "$word" ;;
    esac
  done >"$twin.needs"
  # What the compiler adds by itself, such as libgfortran.
  tagged NEEDED "$output" >"$twin.loads"
  while read -r name; do
    case $name in libc.so* | ld*.so*) ;; *) is_own "$name" || quoted "-l:$name" ;; esac
  done <"$twin.loads" >>"$twin.needs"
  "$compiler" -r -nostdlib "$@" -o "$twin.o" || rm -f "$twin.o"
}

# Each own library comes after those that it needs, which is the order of their constructors.
choose() {
  is_own "$1" || return 0
  case " $chosen $open " in *" $stem "*) return 0 ;; esac
  open="$open $stem"
  set -- "$stem"
  while read -r name; do choose "$name"; done <"$twins/$1.loads"
  chosen="$chosen $1"
}

link_twins() {
  chosen='' open='' work=$twins/link$$
  for name in $(tagged NEEDED "$output"); do choose "$name"; done
  [ "$chosen$static" ] && mkdir "$work" || return 0
  trap 'rm -r "$work"' EXIT
  touch "$work/objects" "$work/symbols"
  echo "$static" >"$work/needs"
  for stem in $chosen; do
    quoted "$twins/$stem.o" >>"$work/objects"
    # With -static, -l:libm.so.6 is -lm.
    sed "${static:+s/^..l..lib\\(.*\\)..so.*/-l\\1/; /gcc._s\$/d}" "$twins/$stem.needs" >>"$work/needs"
    nm "$twins/$stem.o" >>"$work/symbols"
  done
  # A plug-in would bring a second copy of the library, with variables of its own.
  if nm -u "$output" | cat - "$work/symbols" | grep -Eq ' U dl(m?open|addr)(@|$)'; then return 0; fi
  # The loader takes the first routine of a name: the program's, or that of a library before this one.
  routines_of "$output" >"$work/earlier"
  : >"$work/others"
  ldd "$output" | while read -r name _ file; do
    if is_own "$name"; then cat "$work/others" >>"$work/earlier"; else routines_of -D "${file% (*}" >>"$work/others"; fi
  done
  if awk '$2 == "T" { print $3 }' "$work/symbols" | grep -qxFf "$work/earlier"; then return 0; fi
  for word; do
    shift
    case $word in *.o) ;; -l* | [!-]*.so | [!-]*.so.*) ! is_own "$word" || continue ;; esac
    set -- "$@" "$word"
  done
  "$compiler" "@$work/objects" "$@" "@$work/needs" -o "$work/program" || return 0
  for name in $(tagged NEEDED "$work/program"); do ! is_own "$name" || return 0; done
  mv -f "$work/program" "$output"
}

case " $* " in
  *' -shared '*) make_twin "$@" ;;
  *) [ ! -d "$twins" ] || link_twins "$@" ;;
esac
