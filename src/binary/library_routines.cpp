#include "binary/library_routines.hpp"
#include "base/pattern.hpp"

#include <algorithm>

namespace fprofdoctor::binary {

namespace {

/// glibc's variants for each processor: __ieee754_exp_fma, __sin_avx, expf64
const Pattern mathematical_routine(
    R"(^_*(?:ieee754_)?(exp|log|log10|pow|a?sin|a?cos|sincos|a?tan|atan2|sinh|cosh|tanh|erfc?|hypot|fmod|cexp|cabs|cpow|[tl]gamma)(?:f|l|f32|f64|f32x)?(?:[_@]|$))");
/// _gfortran_st_write: nearly every program prints, reads and looks at the clock
const Pattern routine_of_every_program(
    R"(^_gfortrani?_(?:st_read|st_write|transfer_|cpu_time|system_clock|random_seed))");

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
      {"transfer_", "READ or WRITE"}};
  for (const auto& [start, intrinsic] : spelled_otherwise) {
    if (name.starts_with(start)) return std::string(intrinsic);
  }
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

std::string mathematical_intrinsic(std::string_view name) {
  const std::string_view function = mathematical_routine.capture(name);
  if (function == "pow") return "**";
  return function == "fmod" ? "MOD" : upper(function);
}

}  // namespace

std::string intrinsic_of(std::string_view symbol) {
  for (const std::string_view prefix : {"_gfortran_", "_gfortrani_"}) {
    if (symbol.starts_with(prefix)) return gfortran_intrinsic(symbol.substr(prefix.size()));
  }
  return mathematical_intrinsic(symbol);
}

bool can_be_costly(std::string_view symbol) {
  if (!intrinsic_of(symbol).empty()) return !routine_of_every_program.search(symbol);
  const bool linear_algebra = symbol.size() > 3 && starts_with_any(symbol, {"s", "d", "c", "z"}) &&
                              is_one_of(symbol.substr(1), {"gemm_", "gemv_", "axpy_", "dot_", "gesv_", "getrf_",
                                                           "potrf_", "syev_", "heev_", "gesvd_", "trsm_"});
  return linear_algebra || starts_with_any(symbol, {"cblas_", "LAPACKE_", "fftw", "dfftw_", "gsl_"}) ||
         symbol == "qsort";
}

bool uses_openmp(const Image& image) {
  return image.uses_any({"GOMP_parallel", "GOMP_parallel_start", "__kmpc_fork_call"});
}

bool uses_mpi(const Image& image) {
  const auto starts_mpi = [](std::string_view name) {
    return is_one_of(name, {"mpi_init_", "mpi_init_f08_", "mpi_init_thread_", "MPI_Init", "MPI_Init_thread"});
  };
  return std::ranges::any_of(image.imports, starts_mpi, &Import::name) || image.needs_library("libmpi") ||
         (image.is_static() && image.symbol("MPI_Init") != nullptr);
}

bool is_mpi_library(std::string_view file_name) {
  return starts_with_any(file_name, {"libmpi", "libopen-pal", "libopen-rte", "libmca_", "mca_", "libpmix", "libevent",
                                     "libucp", "libucs", "libuct", "libfabric", "libpsm", "libhcoll"});
}

bool is_way_to_wait(std::string_view symbol) {
  symbol.remove_prefix(std::min(symbol.size(), symbol.find_first_not_of('_')));
  return is_one_of(symbol, {"sched_yield", "poll", "epoll_wait", "select", "clock_gettime", "clock_nanosleep",
                            "nanosleep", "usleep"});
}

}  // namespace fprofdoctor::binary
