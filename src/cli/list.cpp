#include <iomanip>
#include <iostream>

#include "cli/commands.hpp"
#include "report/json.hpp"
#include "text/quoting.hpp"

namespace condacuda {
namespace {

struct Listing {
  std::vector<Candidate> toolkits;
  std::optional<Selection> selection;
  Findings findings;

  bool is_chosen(const Candidate& candidate) const {
    return selection && selection->toolkit.root == candidate.toolkit.root;
  }
};

Listing make_listing(const Request& request) {
  Listing listing{all_toolkits(request.where), std::nullopt, {}};
  try {
    const Selection& selection =
        listing.selection.emplace(select_toolkit(request.wish, request.where));
    if (!any_in(listing.toolkits,
                [&](const Candidate& candidate) { return listing.is_chosen(candidate); })) {
      listing.toolkits.insert(listing.toolkits.begin(),
                              {selection.toolkit, selection.choice.reason});
    }
  } catch (const Stop& stop) {
    listing.findings.push_back(stop.finding);
  }
  return listing;
}

void print_listing_json(const Listing& listing) {
  Json json;
  json["schema"] = report_schema;
  json["ok"] = listing.findings.empty();
  json["toolkits"] = Json::array();
  for (const auto& candidate : listing.toolkits) {
    Json entry;
    entry["version"] = candidate.toolkit.version;
    entry["root"] = candidate.toolkit.root;
    entry["nvcc"] = candidate.toolkit.nvcc.empty() ? Json() : Json(candidate.toolkit.nvcc);
    entry["layout"] = candidate.toolkit.layout;
    entry["found_by"] = candidate.source;
    entry["chosen"] = listing.is_chosen(candidate);
    json["toolkits"].push_back(entry);
  }
  json["chosen_by"] = listing.selection ? Json(listing.selection->choice.reason) : Json();
  json["findings"] = listing.findings;
  std::cout << dump_json(json, 2) << "\n";
}

void print_listing(const Listing& listing, bool colour) {
  for (const auto& candidate : listing.toolkits) {
    const Toolkit& toolkit = candidate.toolkit;
    std::cout << (listing.is_chosen(candidate) ? "* " : "  ") << std::left << std::setw(10)
              << toolkit.version.str() << std::setw(13) << toolkit.layout
              << printable(toolkit.root + "  (" + candidate.source)
              << (toolkit.nvcc.empty() ? "; no nvcc" : "") << ")\n";
  }
  if (listing.selection) {
    std::cout << "* would be chosen, from " << listing.selection->choice.reason << "\n";
    if (!listing.selection->passed_over.empty())
      std::cout << "Passed over: " << printable(join(listing.selection->passed_over, ", ")) << "\n";
  }
  std::cout << render_findings(listing.findings, colour);
}

int run_list(const Arguments& arguments) {
  const Listing listing = make_listing(arguments.request());
  if (arguments.has("json")) {
    print_listing_json(listing);
  } else {
    print_listing(listing, arguments.colour());
  }
  return listing.findings.empty() ? 0 : 1;
}

}  // namespace

CommandSpec list_command() {
  std::vector<Option> options = toolkit_options();
  options.push_back(json_option());
  return {"list",  "Show every toolkit here, which one would be chosen, and why", "",
          options, {"condacuda list", "condacuda list --cuda 12.4 --json"},       run_list};
}

}  // namespace condacuda
