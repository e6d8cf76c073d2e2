#include "apps/report/provenance.hpp"

#include "apps/command.hpp"
#include "apps/version.hpp"

namespace sixma {

Provenance provenance_of(Facts facts, const Backend* backend) {
  facts.emplace_back("version", version());
  if (backend != nullptr) {
    facts.emplace_back("device", backend->name());
    for (const auto& library : backend->libraries()) facts.push_back(library);
  }
  return {typed_command(), std::move(facts)};
}

void add_provenance(Page& page, const Provenance& provenance) {
  page.heading("This run");
  page.code(provenance.command);
  page.facts(provenance.facts);
}

}  // namespace sixma
