#include "binary/runtime_work.hpp"

#include "base/pattern.hpp"
#include "binary/library_routines.hpp"

namespace fprofdoctor::binary {

std::string work_of(std::string_view name) {
  struct Work {
    Pattern pattern;
    const char* text;
  };
  static const std::array<Work, 15> works{
      {{Pattern("^_+Unwind_SjLj_"),
        "prepares for C++ exceptions at each call of a routine that has objects to destroy; a MinGW with SEH or DWARF "
        "exceptions does not"},
       {Pattern("^_+(Unwind_|gxx_personality|cxa_throw)|^uw_|^execute_cfa_program"),
        "handles a C++ exception that was thrown"},
       {Pattern("__exchange_and_add|__atomic_add|^std::_Sp_counted"),
        "keeps a reference count, which changes whenever a shared_ptr, or an old library's std::string, is copied"},
       {Pattern("^_*(int_|libc_)?(malloc|calloc|realloc|c?free)(_consolidate)?$|^unlink_chunk|^operator (new|delete)"),
        "allocates or frees memory, for malloc, new, ALLOCATE, or a temporary array or string"},
       {Pattern("^_*(intel_\\w+_)?mem(cpy|move|set)"),
        "copies or fills memory, as in the assignment of an array, a string or a large structure"},
       {Pattern("^std::(__cxx11::)?(basic_)?string(<[^(]*>)?::"),
        "builds or changes a std::string, as when one is passed by value or joined to another"},
       {Pattern("^std::_Rb_tree"), "walks or balances a std::map or a std::set"},
       {Pattern("^__dynamic_cast|^__cxxabiv1::"), "does a dynamic_cast"},
       {Pattern("^_+(u?div|u?mod)[sdt]i3$|^__aeabi_u?[il]div"),
        "divides integers that are wider than the processor can"},
       {Pattern("^_+(add|sub|mul|div)[sdt]f3$|^__aeabi_[df](add|sub|mul|div)"),
        "does floating-point arithmetic in software, for quadruple precision or for a processor that has none"},
       {Pattern("^_+(mul|div)[sdx]c3$"),
        "multiplies or divides complex numbers, with the checks that -fcx-fortran-rules leaves out"},
       {Pattern("^_*(ieee754_)?(pow|exp|log|log10|sin|cos|sincos|tan|atan2?)f?(_fma|_avx2?|_sse2|_finite)?$"),
        "is a mathematical function; ** with a real exponent calls pow"},
       {Pattern("^_*(vf?printf|printf_fp|mpn_|mingw_pformat|gdtoa|strtod)"),
        "turns numbers into text or back, for formatted input and output"},
       {Pattern("^_+(chkstk|alloca)"), "makes room on the stack for a routine's large local arrays"},
       {Pattern("^gomp_\\w*wait|^__kmp\\w*(wait|barrier)"), "is an OpenMP thread that waits for the others"}}};
  for (const auto& [pattern, work] : works) {
    if (pattern.search(name)) return work;
  }
  const std::string intrinsic = intrinsic_of(name);
  return intrinsic.empty() ? "" : "is Fortran's " + intrinsic;
}

}  // namespace fprofdoctor::binary
