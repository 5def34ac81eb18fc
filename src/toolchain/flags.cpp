#include "toolchain/flags.hpp"

#include <algorithm>

namespace fprofdoctor::toolchain {

namespace {

bool passes_to_linker(std::string_view flag, Choices options) {
  return flag.starts_with("-Wl,") &&
         std::ranges::any_of(split(flag, ','), [&](std::string_view option) { return is_one_of(option, options); });
}

}  // namespace

bool takes_argument(std::string_view flag) {
  return is_one_of(flag, {"-o",
                          "-I",
                          "-L",
                          "-J",
                          "-B",
                          "-T",
                          "-D",
                          "-U",
                          "-l",
                          "-u",
                          "-x",
                          "-z",
                          "-MF",
                          "-MT",
                          "-MQ",
                          "-isystem",
                          "-iquote",
                          "-idirafter",
                          "-include",
                          "-isysroot",
                          "--sysroot",
                          "-specs",
                          "-target",
                          "-arch",
                          "-framework",
                          "-Xlinker",
                          "-Xassembler",
                          "-Xcompiler",
                          "--compiler-options",
                          "-ccbin",
                          "-fintrinsic-modules-path",
                          "-Xclang",
                          "-Xflang",
                          "-mllvm",
                          "--param",
                          "-module",
                          "-module-dir",
                          "-assume",
                          "-names",
                          "-check",
                          "-warn",
                          "-debug",
                          "-fp-model",
                          "-align",
                          "-convert",
                          "-stand",
                          "-diag-disable",
                          "-real-size",
                          "-integer-size"});
}

std::vector<Strings> group_flags(const Strings& flags) {
  std::vector<Strings> groups;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    groups.push_back({flags[i]});
    if (takes_argument(flags[i]) && i + 1 < flags.size()) groups.back().push_back(flags[++i]);
  }
  return groups;
}

std::optional<std::string> optimisation_level(const Strings& flags) {
  std::optional<std::string> level;
  for (const std::string& flag : flags) {
    if (flag == "-O") level = "-O1";
    if (flag == "-fast") level = "-Ofast";
    if (flag.starts_with("-O") && (is_digits(flag.substr(2)) || is_one_of(flag, {"-Os", "-Oz", "-Og", "-Ofast"})))
      level = flag;
  }
  return level;
}

bool is_switched_on(const Strings& flags, std::string_view on, std::string_view off) {
  const auto last = std::ranges::find_if(flags.rbegin(), flags.rend(),
                                         [&](const std::string& flag) { return flag == on || flag == off; });
  return last != flags.rend() && *last == on;
}

bool allows_inlining(const Strings& flags, std::string_view level) {
  return level != "-O0" && !is_switched_on(flags, "-fno-inline", "-finline") && !has_word(flags, "-inline-level=0") &&
         !has_word(flags, "-inline-threshold=-100000");
}

bool defeats_profiling(std::string_view flag) {
  return is_one_of(flag, {"-nostartfiles", "-nostdlib", "-mnop-mcount"});
}

bool strips_symbols(std::string_view flag) { return flag == "-s" || passes_to_linker(flag, {"-s", "--strip-all"}); }

bool strips_local_symbols(std::string_view flag) { return passes_to_linker(flag, {"-x", "--discard-all"}); }

}  // namespace fprofdoctor::toolchain
