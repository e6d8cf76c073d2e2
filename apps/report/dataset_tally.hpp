// What `dataset` says of each row and site that it met.
#pragma once

#include <string>

#include "data/calls/call_filter.hpp"
#include "model/dataset/draw_sites.hpp"

namespace sixma {

// A heading, then a count a line.
std::string tally(const std::string& file, CallFormat format, const Modification& mark,
                  const CallFilter& filter, const RowCounts& counts);
std::string tally(const Positives& positives, const Modification& mark);
std::string tally(const Negatives& negatives, const CalledGenome& genome, const DrawOptions& options);

}  // namespace sixma
