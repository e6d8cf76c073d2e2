// What --help says, as plain data. The man page and the shells' completion are made from it.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace sixma {

struct OptionManual {
  std::vector<std::string> flags;  // With their dashes, the short one first. Empty if it is positional.
  std::string name;                // Of a positional one.
  std::string value;               // Such as FILE or mixed|fp32. Empty if it takes none.
  std::string initial;
  std::string section;
  std::string help;
  bool required = false;
  bool takes_many = false;  // One flag takes all the words that follow it.
};

// The program, or one of its commands.
struct Manual {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<OptionManual> options;
  std::vector<Manual> commands;
};

// In roff.
std::string man_page(const Manual& program);

// What may stand for the last of `words`, which follow the program's name: a word, a tab and its meaning on
// each line. The line `:files` asks the shell to add file names.
std::string completions(const Manual& program, std::span<const std::string> words);

}  // namespace sixma
