// What a build means to write outside its copy. Each function throws InputError to refuse the build.
#pragma once

#include "host/enclosure.hpp"
#include "project/drive/attempt.hpp"
#include "project/drive/copy.hpp"
#include "project/look/look.hpp"

namespace fprofdoctor::project {

/// Before the build, for what the kernel here would let through.
void refuse_unguarded_writes(const Attempt& attempt, const BuildLook& look, const TreeCopy& copy);
/// After a failure, if the guard or a missing link is its cause.
void refuse_if_kept_in(const Attempt& attempt, const TreeCopy& copy, const BuildLook& look);
/// After a success. The programs that went to a layer are brought into the attempt's folder.
void take_absorbed(Attempt& attempt, const host::Enclosure& enclosure);

}  // namespace fprofdoctor::project
