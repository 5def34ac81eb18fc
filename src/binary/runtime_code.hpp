// Tells the code that comes with a compiler or a system from the user's.
#pragma once

#include <set>

#include "binary/debug_info.hpp"
#include "binary/image.hpp"

namespace fprofdoctor::binary {

bool is_runtime_unit(const Unit& unit);
/// The base names of the source files that the symbol table lists, without the runtime's.
std::set<std::string_view> listed_sources(const Image& image);
/// A header of the system, the compiler or an installed library.
bool is_system_file(std::string_view path);
/// A name that the languages reserve, or that start-up code is known to use.
bool is_runtime_symbol(std::string_view symbol);
/// A name that only a Fortran compiler makes, and not for one of its own modules.
bool is_users_fortran_symbol(std::string_view symbol);
/// The routines that record a call. gprof hides some of them.
bool is_hook_machinery(std::string_view symbol);

}  // namespace fprofdoctor::binary
