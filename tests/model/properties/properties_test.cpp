#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>

#include "model/properties/property_selection.hpp"
#include "tests/support/genome_windows.hpp"
#include "tests/support/temp_dir.hpp"

namespace sixma {
namespace {

Property property_of(std::string name, auto value) {
  Property property{.name = std::move(name)};
  for (int dimer = 0; dimer < 16; ++dimer) property.values[dimer] = value(dimer);
  return property;
}

// Dimers in reverse order, so that only their names place them.
std::string cells(char separator, auto cell) {
  std::string row;
  for (int dimer = 15; dimer >= 0; --dimer) row += fmt::format("{}{}", separator, cell(dimer));
  return row + "\n";
}

}  // namespace

TEST_CASE("property tables are read in either orientation, as spreadsheets save them") {
  const auto half = [](int dimer) { return dimer + 0.5; };
  std::string by_dimer = "dimer,\"minor groove\"\n";
  for (int dimer = 15; dimer >= 0; --dimer)
    by_dimer += fmt::format("{},{}\n", dimer_name(dimer), half(dimer));
  const TempDir folder;
  for (const std::string& text :
       {"property\tmcc" + cells('\t', dimer_name) + "minor groove\tn/a" + cells('\t', half),
        "My table\n\nname" + cells(';', dimer_name) + ";;\nminor groove" +
            cells(';', [](int dimer) { return fmt::format("{},5", dimer); }),
        "name" + cells(',', dimer_name) + "\"minor groove" + cells(',', half), by_dimer,
        "A title\n" + by_dimer}) {
    CAPTURE(text);
    const std::vector<Property> read = read_properties(folder.write("table", text));
    REQUIRE(read.size() == 1);
    CHECK(read[0].name == "minor groove");
    CHECK(read[0].values == property_of("", half).values);
  }
}

TEST_CASE("a faulty property table is refused with its line") {
  const TempDir folder;
  const auto read = [&](auto cell) {
    return read_properties(
        folder.write("table", "name" + cells('\t', dimer_name) + "tilt" + cells('\t', cell)));
  };
  CHECK_THROWS_WITH(read([](int) { return 2; }), doctest::Contains("same for every dimer"));
  CHECK_THROWS_WITH(read([](int dimer) { return dimer == 1 ? "nan" : "1"; }),
                    doctest::Contains("the AT value of"));
  CHECK_THROWS_WITH(read_properties(folder.write("fasta", ">a\nACGT\n")), doctest::Contains("16 dimers"));
}

TEST_CASE("selection finds the property that makes the labels, and drops its look-alike") {
  const Property cause = property_of("cause", [](int dimer) { return dimer * 7 % 16; });
  const std::vector properties{
      property_of("other", [](int dimer) { return dimer % 3; }),
      property_of("look-alike", [&](int dimer) { return 3 * (dimer % 2) - cause.values[dimer]; }), cause};
  Dataset data = cut_from_genome(1000000, 1500, 21, 2);
  for (std::size_t row = 0; row < data.size(); ++row)
    data.labels[row] =
        cause.values[data.windows[row].dimer(3)] > cause.values[data.windows[row].dimer(12)] + 0.5;

  Progress silent;
  const std::vector<RankedProperty> ranked = rank_properties(data, properties, 1, silent);
  CHECK(ranked[0].property.name == "cause");
  CHECK(ranked[0].mcc > 0.97);
  CHECK(ranked[1].correlation < -0.9);
  const std::vector<RankedProperty> kept = select_properties(ranked, 3, 0.9);
  REQUIRE(kept.size() == 2);
  CHECK(kept[1].property.name == "other");
  CHECK(select_properties(ranked, 2, 1).size() == 2);

  Random(3).shuffle(data.labels);
  CHECK(std::abs(rank_properties(data, properties, 1, silent)[0].mcc) < 0.1);
}

}  // namespace sixma
