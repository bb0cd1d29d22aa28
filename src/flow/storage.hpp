#pragma once

#include "flow/plan.hpp"

/// What one call of the probe leaves for the next. Private: only this version reads it.
namespace condacuda {

std::string state_to_text(const BuildState& state);
/// Empty for text that it cannot read.
BuildState state_from_text(const std::string& text);

void save_plan(const Plan& plan, const std::string& work_folder);
Plan load_plan(const std::string& work_folder);

std::string survey_to_text(const Survey& survey);
Survey survey_from_text(const std::string& text);

}  // namespace condacuda
