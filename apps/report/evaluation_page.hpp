#pragma once

#include <string>
#include <string_view>

#include "apps/report/page.hpp"
#include "model/evaluation/evaluation.hpp"

namespace sixma {

// What a reader needs to repeat a run.
struct Provenance {
  std::string command;
  Facts facts;  // Seed, device, versions and so on.
};

void add_provenance(Page& page, const Provenance& provenance);

// The report of evaluate, cv and train. Without test windows it has the learning curves alone.
std::string evaluation_page(std::string_view title, const Evaluation& evaluation,
                            const Provenance& provenance);

}  // namespace sixma
