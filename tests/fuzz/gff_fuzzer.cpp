// Site calls, from seeds in GFF.
#include "tests/fuzz/harness.hpp"
#include "tests/fuzz/small_genome.hpp"

namespace sixma {

void fuzz(std::string_view bytes) { lay_calls(lengthened(bytes)); }

}  // namespace sixma
