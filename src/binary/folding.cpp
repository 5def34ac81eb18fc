#include "binary/folding.hpp"

#include "binary/image.hpp"
#include "binary/naming.hpp"
#include "binary/runtime_code.hpp"

namespace fprofdoctor::binary {

Strings folded_names(const Routine& routine, const CodeMap& map, const Naming& naming) {
  Strings names;
  if (!routine.users || routine.symbol_count < 2) return names;
  for (const Symbol* symbol : map.symbols_of(routine)) {
    // A weak C symbol is an alias that someone wrote. A constructor's variants have one source name.
    const bool written_alias = symbol->binding == Symbol::Binding::weak && !symbol->name.starts_with("_Z");
    const bool reserved = is_runtime_symbol(symbol->name.substr(naming.prefixes_underscore ? 1 : 0));
    if (symbol->kind != Symbol::Kind::function || written_alias || reserved || contains(symbol->name, "_GLOBAL__"))
      continue;
    add_once(names, source_name(symbol->name, naming).name);
  }
  return names.size() < 2 ? Strings() : names;
}

}  // namespace fprofdoctor::binary
