#include <doctest/doctest.h>

#include "tests/support/planted.hpp"
#include "tests/support/program.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {

TEST_CASE("a classical model's card makes it again, and scan agrees with predict") {
  const TempDir folder;
  const Dataset data = planted_data(120, 1);
  folder.write("data.csv", as_table(data));
  folder.write("site.fa", fasta_record("site", data.windows.letters(1)));
  for (const std::string options :
       {"markov --crop 5", "i6ma-pred --cost 2 --gamma Auto",
        "ricepred --descriptors ncp,markov --select both --selector f-test --classifier vote"}) {
    CAPTURE(options);
    REQUIRE(run(folder, "sixma train --labelled data.csv -o first --arch " + options).status == 0);
    REQUIRE(run(folder, "$(sixma info first | sed -n 's/^command *//p') -o second").status == 0);
    CHECK((folder.read("first") == folder.read("second")));

    const std::string predicted = run(folder, "sixma predict -m first site.fa | tail -1 | cut -f3").out;
    CHECK(std::stod(predicted) > 0.5);
    CHECK(run(folder, "sixma scan site.fa -m first --threshold 0 | cut -f7").out == predicted);
  }
}

}  // namespace sixma
