# awk -v count=N -f many_functions.awk: prints a C program in which N functions run, for benchmarks.
BEGIN {
  print "volatile unsigned long sink;\nvoid leaf(void) { sink++; }"
  for (i = count - 1; i >= 0; i--) {
    children = ""
    for (k = 2 * i + 1; k <= 2 * i + 2 && k < count; k++) children = children " f" k "();"
    printf "void f%d(void) {\n  for (int k = 0; k < 10000; k++) sink += k ^ %d;\n  leaf();%s\n}\n", i, i, children
  }
  print "int main(void) { f0(); return 0; }"
}
