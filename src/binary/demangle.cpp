// docs/names.md lists the schemes.
#include "binary/demangle.hpp"

#include <cxxabi.h>

#include <array>
#include <cstdlib>

namespace fprofdoctor::binary {

namespace {

using Reading = std::optional<Demangled>;

/// A Fortran name in one letter case: compilers keep the other case for their own marks.
bool is_fortran_name(std::string_view name, bool upper_case = false) {
  const char first = upper_case ? 'A' : 'a';
  const auto allowed = [&](char c) {
    return (c >= first && c <= first + 25) || (c >= '0' && c <= '9') || c == '_' || c == '$';
  };
  return !name.empty() && is_letter(name[0]) && std::ranges::all_of(name, allowed);
}

/// "module.submodule", as "module::submodule".
std::optional<std::string> module_path(std::string_view text, bool upper_case = false) {
  const auto is_name = [&](std::string_view part) { return is_fortran_name(part, upper_case); };
  if (!std::ranges::all_of(split(text, '.'), is_name)) return std::nullopt;
  return lower(replace_all(text, ".", "::"));
}

Reading member_of(const std::optional<std::string>& module, std::string_view name, std::string doubt = "") {
  if (!module || !(is_fortran_name(name) || is_fortran_name(name, true))) return std::nullopt;
  return Demangled{{fmt::format("{}::{}", *module, lower(name))}, std::move(doubt)};
}

Reading read_cxx(std::string_view symbol) {
  // The demangler's time and stack grow steeply with length.
  if (!symbol.starts_with("_Z") || symbol.size() > 4096) return std::nullopt;
  int status = 0;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(std::string(symbol).c_str(), nullptr, nullptr, &status), std::free);
  return text ? Reading(Demangled{{text.get()}}) : std::nullopt;
}

/// gfortran's __module_MOD_name and XL's __module_NMOD_name.
Reading read_gnu(std::string_view symbol) {
  for (const std::string_view mark : {"_MOD_", "_NMOD_", "_IMOD_"}) {
    const std::size_t at = symbol.find(mark, 3);
    if (!symbol.starts_with("__") || at == std::string_view::npos) continue;
    const std::optional<std::string> module = module_path(symbol.substr(2, at - 2));
    const std::string_view name = symbol.substr(at + mark.size());
    if (!module || !name.starts_with("__")) return member_of(module, name);
    // A derived type's helper: __copy_module_Type.
    const std::size_t type = name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (type == std::string_view::npos) return std::nullopt;
    const std::string_view job = name.substr(2, name.find('_', 2) - 2);
    return Demangled{{fmt::format("{}::{}", *module, lower(name.substr(type))), fmt::format("{} helper", job)}};
  }
  return std::nullopt;
}

/// flang's _QMmoduleSsubmoduleFhostPname: each capital letter starts a name.
Reading read_flang(std::string_view symbol) {
  if (symbol == "_QQmain") return Demangled{{"main program"}};
  if (!starts_with_any(symbol, {"_QM", "_QF", "_QP"})) return std::nullopt;
  Strings path;
  char mark = 0;
  for (std::string_view rest = symbol.substr(2); !rest.empty();) {
    mark = rest[0];
    const std::string_view name = rest.substr(1, rest.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ", 1) - 1);
    if (!contains("MSFPE", rest.substr(0, 1)) || (!is_fortran_name(name) && (mark != 'F' || !name.empty())))
      return std::nullopt;
    if (!name.empty()) path.emplace_back(name);
    rest.remove_prefix(name.size() + 1);
  }
  if (mark != 'P' && mark != 'E') return std::nullopt;
  return Demangled{{join(path, "::")}, symbol.starts_with("_QFP") ? "it is contained in the main program" : ""};
}

/// Intel's module_mp_name_ and host_IP_name_, and NAG's module_MP_name.
Reading read_intel(std::string_view symbol) {
  for (const std::string_view mark : {"_mp_", "_MP_", "_IP_", "_ip_"}) {
    const std::size_t at = symbol.find(mark);
    if (at == std::string_view::npos) continue;
    const std::string_view scope = symbol.substr(0, at);
    std::string_view name = symbol.substr(at + mark.size());
    const bool upper_case = scope != lower(scope);
    // In one letter case throughout and with no underscore at the end, it is as likely a C function: use_mp_lock.
    const bool stands_out = upper_case == (mark == lower(mark));
    if (!stands_out && (mark != "_mp_" || !name.ends_with('_'))) continue;
    if (name.ends_with('_')) name.remove_suffix(1);
    if (!is_fortran_name(name, upper_case)) continue;
    return member_of(module_path(scope, upper_case), name,
                     contains(name, mark) ? "it can be split in more than one way" : "");
  }
  return std::nullopt;
}

/// Cray's name$module_.
Reading read_cray(std::string_view symbol) {
  const std::size_t at = symbol.find('$');
  if (at == std::string_view::npos || !symbol.ends_with('_')) return std::nullopt;
  const std::string_view name = symbol.substr(0, at);
  const std::string_view module = symbol.substr(at + 1, symbol.size() - at - 2);
  if (name == "me" && is_fortran_name(module)) return Demangled{{std::string(module), "shared by its ENTRY points"}};
  return contains(module, "$") ? std::nullopt : member_of(module_path(module), name);
}

/// LFortran's __module_module_name, and host.__module_module_name.
Reading read_lfortran(std::string_view symbol) {
  constexpr std::string_view mark = "__module_";
  const std::size_t at = symbol.find(mark);
  if (at == std::string_view::npos || (at > 0 && symbol[at - 1] != '.')) return std::nullopt;
  const std::string_view joined = symbol.substr(at + mark.size());
  const std::size_t gap = joined.find('_');
  if (gap == std::string_view::npos) return std::nullopt;
  const std::string scope =
      std::string(joined.substr(0, gap)) + (at > 0 ? "." + std::string(symbol.substr(0, at - 1)) : "");
  const std::string_view name = joined.substr(gap + 1);
  return member_of(module_path(scope), name, contains(name, "_") ? "the module's name may end at any underscore" : "");
}

Reading read_plain_fortran(std::string_view symbol) {
  if (symbol.starts_with("master.") && symbol.ends_with('_')) {
    const std::string_view name = symbol.substr(symbol.rfind('.') + 1);
    return Demangled{{std::string(name.substr(0, name.size() - 1)), "shared by its ENTRY points"}};
  }
  const std::size_t dot = symbol.find('.');
  if (dot != std::string_view::npos) {
    if (!is_fortran_name(symbol.substr(0, dot)) || !is_digits(symbol.substr(dot + 1))) return std::nullopt;
    return Demangled{{std::string(symbol.substr(0, dot))}, "a contained procedure; its symbol does not name the host"};
  }
  if (!is_fortran_name(symbol) || !symbol.ends_with('_')) return std::nullopt;
  symbol.remove_suffix(1);
  // -fsecond-underscore adds another to names that hold one.
  if (symbol.ends_with('_') && contains(symbol.substr(0, symbol.size() - 1), "_")) symbol.remove_suffix(1);
  return Demangled{{std::string(symbol)}};
}

Reading read_whole(std::string_view symbol, bool fortran) {
  if (is_one_of(symbol, {"MAIN__", "MAIN_"})) return Demangled{{"main program"}};
  for (const auto scheme : {read_cxx, read_gnu, read_flang, read_lfortran, read_intel, read_cray}) {
    if (Reading reading = scheme(symbol)) return reading;
  }
  return fortran ? read_plain_fortran(symbol) : std::nullopt;
}

/// What the suffix that starts with a dot makes of a routine. Empty if it is no suffix.
std::string_view part_named_by(std::string_view suffix) {
  if (starts_with_any(suffix, {"._omp_fn", "._omp_cpyfn", ".omp_outlined", "..omp_par", ".DIR.OMP"}))
    return openmp_region;
  if (suffix.starts_with("._loopfn")) return parallel_loop;
  const std::string_view word = suffix.substr(1, suffix.find('.', 1) - 1);
  if (word == "cold") return "rarely run part";
  if (word == "part") return "split-off part";
  if (is_one_of(word, {"isra", "constprop", "clone", "specialized", "argprom", "argelim"})) return "optimised copy";
  if (is_one_of(word, {"lto_priv", "llvm", "localalias", "__uniq"})) return "local copy";
  if (is_one_of(word, {"default", "resolver", "fma"}) || starts_with_any(word, {"avx", "sse", "arch_"}))
    return "processor variant";
  if (word == "void" ||
      (word.size() > 2 && word.starts_with('t') && word.ends_with('p') && is_digits(word.substr(1, word.size() - 2)))) {
    return "call stub";
  }
  return "";
}

}  // namespace

SymbolParts split_symbol(std::string_view symbol) {
  SymbolParts parts{symbol};
  for (std::size_t dot = symbol.find('.'); dot != std::string_view::npos; dot = symbol.find('.', dot + 1)) {
    const std::string_view part = part_named_by(symbol.substr(dot));
    if (part.empty()) continue;
    if (parts.part.empty()) parts.owner = symbol.substr(0, dot);
    if (parts.part != openmp_region) parts.part = part;
  }
  return parts;
}

std::optional<Demangled> demangle(std::string_view symbol, bool fortran) {
  const SymbolParts parts = split_symbol(symbol);
  Reading reading = read_whole(parts.owner, fortran || (!parts.part.empty() && symbol != parts.owner));
  // Mach-O and 32-bit Windows put an underscore before everything.
  if (!reading && parts.owner.starts_with('_')) reading = read_whole(parts.owner.substr(1), false);
  if (parts.part.empty() || parts.owner.empty()) return reading;
  if (!reading) reading = Demangled{{std::string(parts.owner)}};
  reading->source.part = parts.part;
  return reading;
}

}  // namespace fprofdoctor::binary
