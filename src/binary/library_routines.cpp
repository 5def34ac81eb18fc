#include "binary/library_routines.hpp"
#include "base/pattern.hpp"
#include "binary/demangle.hpp"
#include "binary/dwarf/dwarf.hpp"
#include "binary/runtime_code.hpp"
#include "host/files.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace fprofdoctor::binary {

namespace {

/// glibc's variants for each processor: __ieee754_exp_fma, __sin_avx, expf64
const Pattern mathematical_routine(
    R"(^_*(?:ieee754_)?(exp|log|log10|pow|a?sin|a?cos|sincos|a?tan|atan2|sinh|cosh|tanh|erfc?|hypot|fmod|cexp|cabs|cpow|[tl]gamma)(?:f|l|f32|f64|f32x)?(?:[_@]|$))");
/// _gfortran_st_write: nearly every program prints, reads and looks at the clock
const Pattern routine_of_every_program(
    R"(^_gfortrani?_(?:st_|transfer_|stop_|error_stop|cpu_time|system_clock|random_seed))");
/// st_open, after gfortran's prefix
const Pattern file_statement(R"(^st_(open|close|inquire|rewind|backspace|endfile|flush)$)");

/// flang's _FortranAIndex1, and Intel's for_f90_index
const Pattern other_fortran_routine(
    R"((?i)^(?:_FortranA|for_(?:f90_)?)(index|scan|verify|len_?trim|trim|adjustl|adjustr|matmul|reshape|transpose|cshift|eoshift|spread|unpack|pack|sum|product|m(?:ax|in)(?:loc|val)|findloc|count|norm2|dot_?product|random_?number|allocate))");
/// LFortran's _lcompilers_optimization_mod_i32
const Pattern lfortran_routine(R"(^_lcompilers_(?:optimization_)?([a-z_]+\d*?)_[a-z]\d+$)");
/// LenTrim
const Pattern fortran_words(R"(([a-z])([A-Z]))");
/// _FortranAioOutputReal64, for_write_seq_lis
const Pattern other_fortran_output(R"(^(?:_FortranAio\w*Output|for_write_))");
const Pattern other_fortran_input(R"(^(?:_FortranAio\w*Input|for_read_))");
/// What headers and the linker make of a name: __printf_chk, __isoc99_sscanf, __memset_avx2, exp@GLIBC_2.29
const Pattern decorated_c_name(
    R"((?:(?:__isoc\d\d|_ZGV[a-z][NM]\d+v+|__svml)_([a-z]\w*?)(?:\d+_\w\w)?|__(\w+?)_(?:chk|finite|(?:s?sse|avx|evex|erms)\w*)|([^@]*))(?:@.*)?)");
/// dgemm_, zheev_, idamax_: the kinds of matrix and the vector routines of BLAS and LAPACK
const Pattern linear_algebra_routine(
    R"([sdcz](?:(?:g[ebgt]|s[ybpt]|h[ebps]|t[rbp]|p[obpt]|or|un|la|bd)[a-z0-9]{1,3}|axpy|copy|scal|swap|dot[cu]?|rot[gm]?|nrm2|asum)_|i[sdcz]amax_)");

std::string gfortran_intrinsic(std::string_view name) {
  // The first match wins, so a longer name stands before its own start.
  static const std::vector<std::pair<std::string_view, std::string_view>> spelled_otherwise{
      {"string_index", "INDEX"},
      {"string_len_trim", "LEN_TRIM"},
      {"string_trim", "TRIM"},
      {"string_scan", "SCAN"},
      {"string_verify", "VERIFY"},
      {"compare_string", "string comparison"},
      {"concat_string", "string concatenation"},
      {"select_string", "SELECT CASE"},
      {"random_seed", "RANDOM_SEED"},
      {"random_", "RANDOM_NUMBER"},
      {"arandom_", "RANDOM_NUMBER"},
      {"pow_", "**"},
      {"internal_pack", "array copy for a call"},
      {"internal_unpack", "array copy for a call"},
      {"st_read", "READ"},
      {"st_write", "WRITE"},
      {"st_iolength", "INQUIRE"},
      {"error_stop", "ERROR STOP"},
      {"stop_", "STOP"},
      {"transfer_", "READ"}};
  if (name.starts_with("transfer_") && name.ends_with("_write")) return "WRITE";
  for (const auto& [start, intrinsic] : spelled_otherwise) {
    if (name.starts_with(start)) return std::string(intrinsic);
  }
  if (const std::string_view statement = file_statement.capture(name); !statement.empty()) return upper(statement);
  for (const std::string_view intrinsic :
       {"matmul",  "reshape", "transpose", "cshift",  "eoshift", "spread",   "pack",
        "unpack",  "sum",     "product",   "maxloc",  "minloc",  "maxval",   "minval",
        "findloc", "count",   "norm2",     "adjustl", "adjustr", "cpu_time", "system_clock"}) {
    // A leading m or s marks the form with a mask.
    const bool masked = starts_with_any(name, {"m", "s"}) && name.substr(1).starts_with(intrinsic);
    if (name.starts_with(intrinsic) || masked) return upper(intrinsic);
  }
  return "";
}

/// It has MPI's routines, and one process.
bool is_serial_stand_in(std::string_view file_name) {
  return contains(file_name, "mpi") && contains_any(file_name, {"seq", "serial", "stub", "mpiuni", "dummy", "fake"});
}

std::string mathematical_intrinsic(std::string_view name) {
  const std::string_view function = mathematical_routine.capture(name);
  if (function == "pow") return "**";
  return function == "fmod" ? "MOD" : upper(function);
}

bool lies_among_packages(const Path& file) {
  const std::string path = file.string();
  return starts_with_any(path, {"/usr/", "/lib", "/opt/", "/nix/store/", "/gnu/store/", "/cvmfs/", "/snap/"}) ||
         contains_any(comparable_path(path), {"/spack/", "/easybuild/", "/site-packages/", "/oneapi/", "/sysroot/",
                                              "/lib/gcc/", ":/windows/", ":/program files", "/mingw64/bin/",
                                              "/mingw32/bin/", "/ucrt64/bin/", "/clang64/bin/", "/library/bin/"}) ||
         host::is_folder(file.parent_path().parent_path() / "conda-meta");
}

/// A package's sources are gone with the folder that it was built in.
bool was_built_by_user(const Image& library) {
  if (library.section(".debug_info") == nullptr || !host::may_change(library.path)) return false;
  return std::ranges::any_of(read_units(library.path, library), [](const Unit& unit) {
    const Path source = unit.path();
    return unit.users && source.is_absolute() && host::is_file(source) && host::may_change(source);
  });
}

}  // namespace

std::string intrinsic_of(std::string_view symbol) {
  for (const std::string_view prefix : {"_gfortran_", "_gfortrani_"}) {
    if (symbol.starts_with(prefix)) return gfortran_intrinsic(symbol.substr(prefix.size()));
  }
  if (const std::string_view name = lfortran_routine.capture(symbol); !name.empty()) return upper(name);
  if (other_fortran_output.search(symbol)) return "WRITE";
  if (other_fortran_input.search(symbol)) return "READ";
  if (symbol.starts_with("_FortranAio")) return "READ or WRITE";
  if (const std::string_view name = other_fortran_routine.capture(symbol); !name.empty())
    return upper(fortran_words.replace_all(name, "\\1_\\2"));
  return mathematical_intrinsic(symbol);
}

std::string written_name(std::string_view symbol, Language language) {
  if (is_hook_machinery(symbol)) return "counting calls for -pg";
  if (starts_with_any(symbol, {"GOMP_", "gomp_", "__kmpc_"})) return "OpenMP";
  const Pattern::Groups parts = decorated_c_name.match(symbol).value_or(Pattern::Groups());
  const std::string plain = fmt::format("{}{}{}", parts[1], parts[2], parts[3]);
  const bool fortran = language == Language::fortran;
  if (std::string intrinsic = intrinsic_of(plain); !intrinsic.empty() && (fortran || plain.starts_with('_')))
    return intrinsic;
  const std::optional<Demangled> reading = demangle(plain, fortran);
  return reading ? reading->source.name : plain;
}

bool is_numerical_library_routine(std::string_view symbol) {
  return linear_algebra_routine.match(symbol) ||
         starts_with_any(symbol, {"cblas_", "LAPACKE_", "fftw", "dfftw_", "gsl_"});
}

bool can_be_costly(std::string_view symbol) {
  if (!intrinsic_of(symbol).empty()) return !routine_of_every_program.search(symbol);
  return is_numerical_library_routine(symbol) || symbol == "qsort";
}

bool uses_openmp(const Image& image) {
  return image.uses_any({"GOMP_parallel", "GOMP_parallel_start", "__kmpc_fork_call"});
}

bool uses_mpi(const Image& image) {
  const auto starts_mpi = [](std::string_view name) {
    return is_one_of(name, {"mpi_init_", "mpi_init_f08_", "mpi_init_thread_", "MPI_Init", "MPI_Init_thread"});
  };
  if (std::ranges::any_of(image.libraries, is_serial_stand_in)) return false;
  // A stand-in has no PMPI_ names.
  return std::ranges::any_of(image.imports, starts_mpi, &Import::name) || image.needs_library("libmpi") ||
         (image.is_static() && image.symbol("PMPI_Init") != nullptr);
}

bool is_extension(const Image& image) {
  return image.is_library && std::ranges::any_of(image.symbols, [](const Symbol& symbol) {
           return starts_with_any(symbol.name,
                                  {"PyInit_", "R_init_", "mexFunction", "JNI_OnLoad", "Java_", "luaopen_"});
         });
}

bool is_library_name(std::string_view file_name) {
  return ends_with_any(lower(file_name), {".so", ".dll", ".dylib", ".pyd"}) || contains(file_name, ".so.");
}

/// Not libevent, which other programs use too: below MPI, the stack shows whose it is.
bool is_mpi_library(std::string_view file_name) {
  return !is_serial_stand_in(file_name) &&
         starts_with_any(file_name, {"libmpi", "libopen-pal", "libopen-rte", "libmca_", "mca_", "libpmix", "libucp",
                                     "libucs", "libuct", "libfabric", "libpsm", "libhcoll", "msmpi"});
}

bool is_openmp_library(std::string_view file_name) {
  return starts_with_any(file_name, {"libgomp.", "libgomp-", "libomp.", "libomp-", "libomp140", "libiomp5"});
}

bool is_runtime_library(std::string_view file_name) {
  return is_openmp_library(file_name) ||
         starts_with_any(file_name,
                         {"ld-",      "libc.",      "libc-",  "libm.",     "libm-",    "libmvec.",     "libdl.",
                          "librt.",   "libpthread", "libgcc", "libstdc++", "libc++",   "libgfortran",  "libquadmath",
                          "libflang", "libifcore",  "libimf", "libsvml",   "libintlc", "libwinpthread"});
}

std::string_view interpreter_in(const Image& image, const Path& place) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> entries{{{"Py_Initialize", "Python"},
                                                                                  {"Rf_initialize_R", "R"},
                                                                                  {"jl_init", "Julia"},
                                                                                  {"JNI_CreateJavaVM", "Java"},
                                                                                  {"perl_alloc", "Perl"}}};
  // Python's own modules, such as ctypes, lie there.
  if (place.parent_path().filename() == "lib-dynload") return "Python";
  for (const auto& [entry, language] : entries) {
    if (std::ranges::count(image.symbols, entry, &Symbol::name) > 0) return language;
  }
  return "";
}

bool is_installed(const Image& image, const Path& place) {
  if (std::ranges::any_of(image.imports, is_hook_name, &Import::name)) return false;
  // A runtime or an interpreter is known by what it offers, wherever it lies and whoever built it.
  const bool is_runtime = image.is_library && std::ranges::any_of(image.symbols, [](const Symbol& symbol) {
                            return is_one_of(symbol.name, {"GOMP_parallel", "_gfortran_st_write", "__cxa_throw",
                                                           "__libc_start_main", "PMPI_Init"});
                          });
  if (is_runtime || !interpreter_in(image, place).empty()) return true;
  const std::string name = place.filename().string();
  const bool seems_installed =
      is_mpi_library(name) || is_runtime_library(name) || lies_among_packages(place) ||
      starts_with_any(name, {"libmkl", "libopenblas", "libfftw", "libhdf5", "libnetcdf", "libcuda"});
  return seems_installed && !was_built_by_user(image);
}

}  // namespace fprofdoctor::binary
