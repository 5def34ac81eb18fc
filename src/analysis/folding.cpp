#include "analysis/folding.hpp"

#include "analysis/naming.hpp"
#include "formats/runtime_code.hpp"

namespace fprofdoctor {

Words folded_names(const Routine& routine, const CodeMap& map, const Naming& naming) {
  Words names;
  if (!routine.users || routine.symbol_count < 2) return names;
  for (const Symbol* symbol : map.symbols_of(routine)) {
    // A weak C symbol is an alias that someone wrote. A constructor's variants have one source name.
    const bool written_alias = symbol->binding == Symbol::Binding::weak && !symbol->name.starts_with("_Z");
    const bool reserved = is_runtime_symbol(symbol->name.substr(naming.prefixes_underscore ? 1 : 0));
    if (symbol->kind != Symbol::Kind::function || written_alias || reserved || contains(symbol->name, "_GLOBAL__"))
      continue;
    add_once(names, source_name(symbol->name, naming).name);
  }
  return names.size() < 2 ? Words() : names;
}

}  // namespace fprofdoctor
