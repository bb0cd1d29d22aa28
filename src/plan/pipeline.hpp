#pragma once

#include "plan/plan.hpp"
#include "steps/built_code.hpp"
#include "steps/project_targets.hpp"
#include "steps/trial.hpp"

/// One configure, from the top down. Each part ends at the first step that finds an error.
namespace condacuda {

/// Makes every decision, and catches all that would make enable_language(CUDA) fail.
Plan resolve(const Request& request, const Workspace& work);

/// The program that proves a plan.
Trial trial_for(const Request& request, const Plan& plan, const Workspace& work);
/// Whether a trial that the cache lacks is left to try_compile.
bool cmake_can_build_trial(const Request& request, const Plan& plan);
/// With no GPU to run it on, one architecture shows as much as all.
DeviceCode trial_code(const Plan& plan);

/// Audits the trial, and the files that CMake resolved, then runs the kernel on each GPU.
Plan verify(const Request& request, Plan plan, const Workspace& work, const Trial& trial,
            TrialOrigin origin, const std::vector<Resolved>& resolved = {});

/// What the project's own targets are built for, and what is wrong with them, once they are all
/// known.
Decision<BuiltCode> check_project(const Request& request, const Plan& plan,
                                  const ProjectTargets& targets, const Workspace& work);

/// resolve, then verify, with no CMake in between.
Plan diagnose(const Request& request, const Workspace& work);

}  // namespace condacuda
