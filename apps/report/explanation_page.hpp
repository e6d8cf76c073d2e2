#pragma once

#include <string>
#include <string_view>

#include "apps/report/provenance.hpp"
#include "model/interpret/explanation_table.hpp"

namespace sixma {

// The report of `explain`.
std::string explanation_page(std::string_view title, const MeanExplanation& mean,
                             const Provenance& provenance);

}  // namespace sixma
