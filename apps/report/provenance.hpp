#pragma once

#include <string>

#include "apps/report/page.hpp"

namespace sixma {

// What a reader needs to repeat a run.
struct Provenance {
  std::string command;
  Facts facts;  // Seed, device, versions and so on.
};

// This process's command, with `facts` and then the versions of the program and of the back end's libraries.
Provenance provenance_of(Facts facts, const Backend* backend = nullptr);

void add_provenance(Page& page, const Provenance& provenance);

}  // namespace sixma
