// The fixture of every test that runs the program.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "tests/support/program.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {

using Table = std::vector<std::vector<std::string>>;

inline Table table_of(std::string_view text, char separator = '\t') {
  Table table;
  for (const std::string& line : split(text, '\n')) table.push_back(split(line, separator));
  return table;
}

struct Shell {
  Outcome shell(const std::string& command) const { return run(folder, prelude + command); }

  // The command must succeed.
  std::string output_of(const std::string& command) const {
    const Outcome outcome = shell(command);
    REQUIRE_MESSAGE(outcome.status == 0, command, ": ", outcome.out, outcome.err);
    return outcome.out;
  }

  void check_fails(const std::string& command, int status, std::string_view message) const {
    const Outcome outcome = shell(command);
    CHECK_MESSAGE(outcome.status == status, command, ": ", outcome.err);
    CHECK_MESSAGE(contains(outcome.err, message), command, ": ", outcome.err);
  }

  TempDir folder;
  std::string prelude;  // Runs before each command.
};

}  // namespace sixma
