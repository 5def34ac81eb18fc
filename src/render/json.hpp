// The JSON formats are a public interface: fields may be added, and never changed or removed.
#pragma once

#include "model/profile_table.hpp"
#include "model/report.hpp"

namespace fprofdoctor {

inline constexpr int json_schema = 1;

std::string render_json(const Report& report);
std::string render_json(const ProfileTable& table);

}  // namespace fprofdoctor
