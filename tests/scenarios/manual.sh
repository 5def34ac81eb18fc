# shellcheck shell=bash disable=SC2154,SC2016
# The examples of the README and the manual, typed as they are printed.

# runs_as_printed PAGE: runs the commands of its console blocks, in a folder that has the fixtures. Each must end with 0
# or 1, and print the check ids that are shown, and each line that is shown without a measurement in it.
runs_as_printed() {
  local line status seen=0
  cp -R "$root/fixtures" .
  ln -s "$doctor" fprofdoctor
  # One sample in a library adds two columns to a table.
  squeezed() { tr -d ' \n' | sed 's/secondsownlibrary/seconds/g'; }
  while IFS= read -r line; do
    if [[ $line == '$ '* ]]; then
      status=0
      PATH=$PWD:$PATH bash -c "${line#'$ '}" >printed.txt 2>&1 </dev/null || status=$?
      [ "$status" -le 1 ] || { cat printed.txt; return 1; }
      continue
    fi
    [[ ! $line =~ [0-9] ]] || line=$(grep -oE '\[[a-z]+-[a-z-]+\]' <<<"$line" || true)
    [[ $line =~ [a-z] ]] || continue
    [[ $(squeezed <printed.txt) == *"$(squeezed <<<"$line")"* ]] || { cat printed.txt; echo "not printed: $line"; return 1; }
    seen=$((seen + 1))
  done < <(sed -n '/^```console/,/^```$/{/^```/!p}' "$root/$1")
  test "$seen" -gt 0
}

test_readme() { runs_as_printed README.md; }
test_gprof() { runs_as_printed docs/gprof.md; }
test_profiles() { runs_as_printed docs/profiles.md; }
test_speed() { runs_as_printed docs/speed.md; }
test_looking() { runs_as_printed docs/looking.md; }
test_projects() { runs_as_printed docs/projects.md; }
test_posts() { runs_as_printed docs/posts.md; }
test_files() { runs_as_printed docs/files.md; }
test_recording() { runs_as_printed docs/recording.md; }
test_commands() { runs_as_printed docs/commands.md; }
test_supported() { runs_as_printed docs/supported.md; }

test_links_lead_somewhere() {
  local page link target
  for page in "$root"/{README,CHANGELOG}.md "$root"/docs/*.md; do
    while read -r link; do
      target=$page
      [[ $link == '#'* ]] || target=${page%/*}/${link%#*}
      test -e "$target" || equal "$page: $link" "a file"
      [[ $link != *'#'* ]] ||
        prints "^${link#*#}\$" sed -nE '/^#+ /{s/^#+ //; s/[^a-zA-Z0-9 -]//g; s/ /-/g; s/.*/\L&/p}' "$target"
    done < <(grep -oP '\]\(\K(?!http)[^)]+' "$page")
  done
}
