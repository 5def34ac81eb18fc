# shellcheck shell=bash disable=SC2034
# Shared by the scripts in tools/. Everything that they install lives under $cache.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${FPROFDOCTOR_CACHE:-${XDG_CACHE_HOME:-${HOME:-$root/build}/.cache}/fprofdoctor}
build=${FPROFDOCTOR_BUILD:-$root/build}
cores=$(getconf _NPROCESSORS_ONLN)
export WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES='winedbg.exe=d;mscoree,mshtml='

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 2
}

conda_program() { command -v micromamba || command -v mamba || command -v conda; }
can_use_conda() { [ "$(uname -sm)" = "Linux x86_64" ] && conda_program >/dev/null; }

# conda_environment FILE: installs the environment that FILE describes, once, and prints its folder.
# The folder's name follows the contents, so that a changed pin gets a fresh one.
conda_environment() {
  local file=$1 conda prefix
  prefix=$cache/$(basename "$file" .yml)-$(cksum <"$file" | cut -d' ' -f1)
  if [ ! -e "$prefix/.complete" ]; then
    conda=$(conda_program) || return 1
    say "Installing the packages of ${file#"$root"/} into $prefix (once)"
    rm -rf "$prefix"
    mkdir -p "$cache"
    case $conda in
      */conda) "$conda" env create --prefix "$prefix" --file "$file" >&2 ;;
      *) "$conda" env create --yes --prefix "$prefix" --file "$file" >&2 ;;
    esac || die "$conda could not install $file"
    touch "$prefix/.complete"
  fi
  printf '%s\n' "$prefix"
}
