#include "formats/file_kind.hpp"

#include "formats/gmon_reader.hpp"
#include "formats/pasted_text.hpp"
#include "formats/pe_records.hpp"
#include "formats/runtime_code.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

FileKind kind_of_file(const Path& file, std::string_view start) {
  if (is_object_or_archive(start)) return FileKind::object;
  if (is_image(start)) return FileKind::executable;
  const std::string name = lower(file.filename().string());
  const bool named_as_text = ends_with_any(name, {".txt", ".log"});
  if (looks_like_gmon(start) || ((name.starts_with("gmon.") || name.ends_with(".gmon")) && !named_as_text))
    return FileKind::profile;
  if (is_coff_object(start)) return FileKind::object;
  // Compilers go by the ending, so here it decides too.
  if (source_language(file.filename().string())) return FileKind::source;
  return looks_like_text(start) ? FileKind::text : FileKind::unknown;
}

}  // namespace fprofdoctor
