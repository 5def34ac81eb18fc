#include "binary/library_routines.hpp"

#include <algorithm>

namespace fprofdoctor::binary {

namespace {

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
  // glibc's variants for each processor: __ieee754_exp_fma, __sin_avx, expf64.
  name.remove_prefix(std::min(name.size(), name.find_first_not_of('_')));
  if (name.starts_with("ieee754_")) name.remove_prefix(8);
  name = name.substr(0, name.find_first_of("_@"));
  for (const std::string_view function :
       {"exp",  "log",  "log10", "pow", "sin",  "cos",   "sincos", "tan",  "asin", "acos", "atan",   "atan2",
        "sinh", "cosh", "tanh",  "erf", "erfc", "hypot", "fmod",   "cexp", "cabs", "cpow", "tgamma", "lgamma"}) {
    if (!name.starts_with(function) || !is_one_of(name.substr(function.size()), {"", "f", "l", "f32", "f64", "f32x"}))
      continue;
    if (function == "pow") return "**";
    return function == "fmod" ? "MOD" : upper(function);
  }
  return "";
}

}  // namespace

std::string intrinsic_of(std::string_view symbol) {
  for (const std::string_view prefix : {"_gfortran_", "_gfortrani_"}) {
    if (symbol.starts_with(prefix)) return gfortran_intrinsic(symbol.substr(prefix.size()));
  }
  return mathematical_intrinsic(symbol);
}

bool can_be_costly(std::string_view symbol) {
  const std::string intrinsic = intrinsic_of(symbol);
  // Nearly every program prints, reads and looks at the clock.
  if (!intrinsic.empty()) return !contains_any(intrinsic, {"READ", "WRITE", "CPU_TIME", "SYSTEM_CLOCK", "RANDOM_SEED"});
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
