# shellcheck shell=bash
# Options and check ids come from the program itself, so they cannot go stale.
_fprofdoctor() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
  if [ "$COMP_CWORD" = 1 ]; then
    choices='check profile record build repair explain demangle --help --version'
  elif [ "$before" = explain ] || [ "$before" = --ignore ]; then
    choices=$("$1" explain | awk '/^  / { print $1 }')
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help | grep -oE -- ' --[a-z-]+')
  elif [[ $before == --* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help | sed -n "s/^ *$before *NAME:{\([^}]*\)}.*/\1/p" | tr , ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _fprofdoctor fprofdoctor
