#include "model/properties/property_table.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/support/temp_dir.hpp"

namespace sixma {
namespace {

// `form` takes a row's number from 1, a dimer, and that dimer's values of the two properties.
std::string for_each_dimer(const char* form) {
  std::string text;
  for (int dimer = 0; dimer < 16; ++dimer)
    text += fmt::format(fmt::runtime(form), dimer + 1, dimer_name(dimer), dimer, 16 - dimer);
  return text;
}

}  // namespace

TEST_CASE("properties keep their names and values beside row names, notes and moved columns") {
  const std::string by_property =
      fmt::format("{{}}\n{{}}{}\n{{}}{}\n", for_each_dimer(" {2}.5"), for_each_dimer(" {3}"));
  const TempDir folder;
  for (const std::string& text :
       {"roll twist\n" + for_each_dimer("{1} {2}.5 {3}\n"),
        "\"dimer\" \"roll\" \"twist\"\n" + for_each_dimer("\"{0}\" \"{1}\" {2}.5 {3}\n"),
        ",dimer,roll,twist\n" + for_each_dimer("{0},{1},{2}.5,{3}\n"),
        "roll,dimer,twist,notes\n" + for_each_dimer("{2}.5,{1},{3},checked\n"),
        "roll\ttwist\tdimer\n" + for_each_dimer("{2},5\t{3}\t{1}\n"),
        fmt::format(fmt::runtime(by_property), for_each_dimer("{1} "), "roll", "twist"),
        fmt::format(fmt::runtime(by_property), "name" + for_each_dimer(" {1}"), "1 roll", "2 twist")}) {
    CAPTURE(text);
    const std::vector<Property> read = read_properties(folder.write("table", text));
    REQUIRE(read.size() == 2);
    CHECK(std::pair(read[0].name, read[0].values[3]) == std::pair<std::string, double>("roll", 3.5));
    CHECK(std::pair(read[1].name, read[1].values[3]) == std::pair<std::string, double>("twist", 13));
  }
}

}  // namespace sixma
