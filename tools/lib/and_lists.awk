# Prints each line of a shell file that has && outside quotes, comments and conditions, and then fails.
# Under "set -e" a command on the left of && may fail unnoticed, and so may every step inside it.
FNR == 1 { quote = ""; depth = 0; document_end = "" }
document_end != "" { if ($0 == document_end) document_end = ""; next }
{
  code = ""
  for (i = 1; i <= length($0); i++) {
    c = substr($0, i, 1)
    if (quote == "'") { if (c == "'") quote = "" }
    else if (c == "\\") i++
    else if (quote == "\"" && substr($0, i, 2) == "$(") { outer[++depth] = quote; quote = ""; i++ }
    else if (quote == "\"") { if (c == "\"") quote = "" }
    else if (c == "'" || c == "\"") quote = c
    else if (c == "#" && (i == 1 || substr($0, i - 1, 1) == " ")) break
    else {
      if (c == "(") outer[++depth] = ""
      if (c == ")" && depth > 0) quote = outer[depth--]
      code = code c
    }
  }
  if (code ~ /[^<]<<([^<]|$)/ && match($0, /<<'?[A-Z]+/)) {
    document_end = substr($0, RSTART, RLENGTH)
    gsub(/[<']/, "", document_end)
  }
  sub(/^ *(if|elif|while|until) .*; (then|do)/, "", code)
  if (code ~ /&&/) { print FILENAME ":" FNR ": write one statement after another, in place of &&"; found = 1 }
}
END { exit found }
