#include "diagnose/inputs/file_kind.hpp"

#include "base/encoding.hpp"
#include "binary/pe_records.hpp"
#include "binary/signature.hpp"
#include "gprof/gmon/reader.hpp"

namespace fprofdoctor::diagnose {

FileKind kind_of_file(const Path& file, std::string_view start) {
  if (binary::is_object_or_archive(start)) return FileKind::object;
  if (binary::is_image(start)) return FileKind::executable;
  const std::string name = lower(file.filename().string());
  if (name.ends_with(".pprof")) return FileKind::recording;
  const bool named_as_text = ends_with_any(name, {".txt", ".log"});
  if (gprof::looks_like_gmon(start) || ((name.starts_with("gmon.") || name.ends_with(".gmon")) && !named_as_text))
    return FileKind::profile;
  if (binary::is_coff_object(start)) return FileKind::object;
  // Compilers go by the ending, so here it decides too.
  if (source_language(file.filename().string())) return FileKind::source;
  return looks_like_text(start) ? FileKind::text : FileKind::unknown;
}

}  // namespace fprofdoctor::diagnose
