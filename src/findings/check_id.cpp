#include "findings/check_id.hpp"

#include <set>

namespace fprofdoctor::findings {

CheckId CheckId::read(std::string_view name) {
  static std::set<std::string, std::less<>> names;
  CheckId id;
  id.name_ = *names.emplace(name).first;
  return id;
}

}  // namespace fprofdoctor::findings
