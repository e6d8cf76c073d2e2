#pragma once

#include <string>
#include <string_view>

#include "apps/report/provenance.hpp"
#include "model/evaluation/evaluation.hpp"

namespace sixma {

// The report of evaluate, cv and train. Without test windows it has the learning curves alone.
std::string evaluation_page(std::string_view title, const Evaluation& evaluation,
                            const Provenance& provenance);

}  // namespace sixma
