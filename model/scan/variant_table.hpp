#pragma once

#include "data/io/output_file.hpp"
#include "model/predictor.hpp"
#include "model/progress.hpp"
#include "model/scan/variant_sites.hpp"

namespace sixma {

// Writes the table of sites and their scores on both alleles, with its header.
void scan_variants(VariantSiteReader& sites, Predictor& predictor, OutputFile& output, char separator,
                   Progress& progress);

}  // namespace sixma
