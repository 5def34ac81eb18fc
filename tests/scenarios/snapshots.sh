# shellcheck shell=bash disable=SC2154
# The wording of the reports. After a change that is meant: RENEW=1 tools/test -R snapshots/

# Redaction goes by who runs the test, so it is left to tests of its own.
matches_snapshots() {
  local stored snapshot
  for stored in "$root"/fixtures/releases/*/reports/*.json "$root"/fixtures/reports/*.json; do
    snapshot=$tests/snapshots/$(basename "$stored" .json).$2
    "$doctor" check "$stored" --format "$1" --no-redact >shown || [ $? = 1 ]
    [ -z "${RENEW:-}" ] || cp shown "$snapshot"
    diff -u "$snapshot" shown
  done
}

test_text() { matches_snapshots text txt; }
test_markdown() { matches_snapshots markdown md; }
test_plain() { matches_snapshots plain plain; }
