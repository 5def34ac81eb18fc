// One function for each fact, known to Facts::need by its result type. Where there is no such fact, it calls
// not_applicable or not_known with the reason that the user will read.
#pragma once

#include <tuple>

#include "analysis/module.hpp"
#include "gather/investigation.hpp"
#include "gather/target.hpp"
#include "model/attribution.hpp"
#include "model/build_script.hpp"
#include "model/clues.hpp"
#include "model/debug_info.hpp"
#include "model/ledger.hpp"
#include "model/libraries.hpp"
#include "model/link_inputs.hpp"
#include "model/probe.hpp"
#include "model/profiler.hpp"
#include "model/repair.hpp"
#include "model/sources.hpp"

namespace fprofdoctor {

// compilers.cpp
System gather_system(const Investigation& facts);
CompilerChoice gather_compiler_choice(const Investigation& facts);
Compiler gather_compiler(const Investigation& facts);
CompilersOnPath gather_compilers_on_path(const Investigation& facts);
ShadowedCompilers gather_shadowed_compilers(const Investigation& facts);
MatchingCompiler gather_matching_compiler(const Investigation& facts);

// binutils.cpp
GprofChoice gather_gprof_choice(const Investigation& facts);
Gprof gather_gprof(const Investigation& facts);
Linker gather_linker(const Investigation& facts);
OwnTools gather_own_tools(const Investigation& facts);

// building.cpp
KnownAnswer gather_known_answer(const Investigation& facts);
Build gather_build(const Investigation& facts);
BuildFault gather_build_fault(const Investigation& facts);

// running.cpp
Run gather_run(const Investigation& facts);
Ledger gather_ledger(const Investigation& facts);

// libraries.cpp
LibrarySearch gather_library_search(const Investigation& facts);

// program.cpp
Module gather_module(const Investigation& facts);
const DebugInfo& gather_debug_info(const Investigation& facts);
const Image& gather_image(const Investigation& facts);
const Instrumentation& gather_instrumentation(const Investigation& facts);
const Scopes& gather_scopes(const Investigation& facts);
const AllScopes& gather_all_scopes(const Investigation& facts);
const LineTable& gather_line_table(const Investigation& facts);
Optimisation gather_optimisation(const Investigation& facts);
const CodeMap& gather_code_map(const Investigation& facts);
const Naming& gather_naming(const Investigation& facts);

// source_files.cpp, link_inputs.cpp
SourceFiles gather_source_files(const Investigation& facts);
LinkInputs gather_link_inputs(const Investigation& facts);

// profilers.cpp
ProfilerTrial gather_profiler_trial(const Investigation& facts);
WorkingProfiler gather_working_profiler(const Investigation& facts);

// texts.cpp
BuildScript gather_build_script(const Investigation& facts);
Pasted gather_pasted(const Investigation& facts);
Clues gather_clues(const Investigation& facts);

// profiles.cpp
Profiles gather_profiles(const Investigation& facts);
Fits gather_fits(const Investigation& facts);
Profile gather_profile(const Investigation& facts);
Totals gather_totals(const Investigation& facts);
InlinedTime gather_inlined_time(const Investigation& facts);
Forecast gather_forecast(const Investigation& facts);
Distortion gather_distortion(const Investigation& facts);

// nearby.cpp
Neighbours gather_neighbours(const Investigation& facts);

// gprof_runs.cpp
GprofRun gather_gprof_run(const Investigation& facts);
GprofFailure gather_gprof_failure(const Investigation& facts);
OtherGprofs gather_other_gprofs(const Investigation& facts);
Repair gather_repair(const Investigation& facts);
Rescue gather_rescue(const Investigation& facts);

inline constexpr auto all_gatherers = std::make_tuple(
    gather_system, gather_compiler_choice, gather_compiler, gather_compilers_on_path, gather_shadowed_compilers,
    gather_matching_compiler, gather_gprof_choice, gather_gprof, gather_linker, gather_own_tools, gather_build,
    gather_build_fault, gather_run, gather_ledger, gather_library_search, gather_image, gather_instrumentation,
    gather_debug_info, gather_scopes, gather_all_scopes, gather_line_table, gather_optimisation, gather_code_map,
    gather_naming, gather_build_script, gather_pasted, gather_clues, gather_source_files, gather_link_inputs,
    gather_profiler_trial, gather_working_profiler, gather_profiles, gather_fits, gather_known_answer, gather_profile,
    gather_totals, gather_module, gather_gprof_failure, gather_inlined_time, gather_forecast, gather_distortion,
    gather_neighbours, gather_gprof_run, gather_other_gprofs, gather_repair, gather_rescue);

}  // namespace fprofdoctor
