#include "report/formats.hpp"

#include <algorithm>
#include <array>

#include "report/forum/forum.hpp"
#include "report/json/json.hpp"
#include "report/terminal/profile_text.hpp"

namespace fprofdoctor::report {

namespace {

constexpr std::array output_formats{
    OutputFormat{"text", false,
                 [](const Report& report, const Style& style) { return render_text(report, style.terminal); },
                 [](const profile::ProfileTable& table, const Style& style) {
                   return render_profile_text(table, style.terminal, style.most_rows);
                 }},
    OutputFormat{"json", false, [](const Report& report, const Style& /*style*/) { return render_json(report); },
                 [](const profile::ProfileTable& table, const Style& /*style*/) { return render_json(table); }},
    OutputFormat{"markdown", true,
                 [](const Report& report, const Style& /*style*/) { return render_markdown(report); }},
    OutputFormat{"plain", true, [](const Report& report, const Style& /*style*/) { return render_plain(report); }}};

}  // namespace

const OutputFormat& format_named(std::string_view name) {
  return *std::ranges::find(output_formats, name, &OutputFormat::name);
}

Strings report_format_names() {
  Strings names;
  for (const OutputFormat& format : output_formats) names.emplace_back(format.name);
  return names;
}

Strings profile_format_names() {
  Strings names = report_format_names();
  std::erase_if(names, [](const std::string& name) { return format_named(name).write_profile == nullptr; });
  return names;
}

}  // namespace fprofdoctor::report
