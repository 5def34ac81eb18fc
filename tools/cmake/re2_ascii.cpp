// Debian's source of RE2 leaves out the Unicode tables. Our patterns need only the cases of ASCII letters.
#include <re2/unicode_casefold.h>
#include <re2/unicode_groups.h>

namespace re2 {

const CaseFold unicode_casefold[] = {{'A', 'Z', 'a' - 'A'}, {'a', 'z', 'A' - 'a'}};
const int num_unicode_casefold = 2;
const CaseFold unicode_tolower[] = {{'A', 'Z', 'a' - 'A'}};
const int num_unicode_tolower = 1;
const UGroup unicode_groups[] = {{}};
const int num_unicode_groups = 0;

}  // namespace re2
