#include <fmt/format.h>

#include <algorithm>

#include "apps/shell/manual.hpp"
#include "data/io/text.hpp"
#include "model/model_file.hpp"

namespace sixma {
namespace {

bool is_flag(const std::string& word) { return word.starts_with('-') && word != "-"; }

const OptionManual* find_flag(const Manual& command, const std::string& flag) {
  for (const OptionManual& option : command.options) {
    if (std::ranges::count(option.flags, flag) > 0) return &option;
  }
  return nullptr;
}

// The option that a word after these would be a value of, if any.
const OptionManual* open_option(const Manual& command, std::span<const std::string> words) {
  const auto first_positional =
      std::ranges::find_if(command.options, [](const OptionManual& option) { return option.flags.empty(); });
  const OptionManual* positional = first_positional == command.options.end() ? nullptr : &*first_positional;
  const OptionManual* open = positional;
  for (const std::string& word : words) {
    if (is_flag(word)) {
      const OptionManual* option = find_flag(command, word);
      open = option != nullptr && !option->value.empty() ? option : positional;
    } else if (open != nullptr && !open->takes_many) {
      if (open == positional) positional = nullptr;
      open = positional;
    }
  }
  return open;
}

class Offers {
 public:
  explicit Offers(std::string typed) : typed_(std::move(typed)) {}

  void add(const std::string& word, const std::string& meaning = "") {
    if (word.starts_with(typed_)) lines_ += fmt::format("{}\t{}\n", word, meaning);
  }

  void add_flags(const Manual& command) {
    for (const OptionManual& option : command.options) {
      for (const std::string& flag : option.flags) add(flag, option.help);
    }
  }

  // In a value's name, capitals stand for a kind of value and all else is typed as it is.
  void add_values(const OptionManual& option) {
    for (const std::string& form : split_text(option.value, '|')) {
      const std::string stem = form.substr(0, form.find_first_of("[."));
      if (stem == "FILE" || stem == "MODEL" || stem == "PART" || stem == "BED") {
        lines_ += ":files\n";
      } else if (stem == "NAME") {
        for (const std::string& name : bundled_model_names()) add(name, "A bundled model");
      } else if (stem == lower_case(stem)) {
        add(stem);
      }
    }
  }

  const std::string& lines() const { return lines_; }

 private:
  std::string typed_;
  std::string lines_;
};

}  // namespace

std::string completions(const Manual& program, std::span<const std::string> words) {
  if (words.empty()) return "";
  const std::string& typed = words.back();
  const auto earlier = words.first(words.size() - 1);
  const auto name = std::ranges::find_if_not(earlier, is_flag);
  Offers offers(typed);
  if (name == earlier.end()) {
    for (const Manual& command : program.commands) offers.add(command.name, command.summary);
    if (typed.starts_with('-')) offers.add_flags(program);
    return offers.lines();
  }
  const auto command = std::ranges::find(program.commands, *name, &Manual::name);
  if (command == program.commands.end()) return "";
  const OptionManual* open = open_option(*command, {name + 1, earlier.end()});
  if (open == nullptr || typed.starts_with('-')) {
    offers.add_flags(*command);
  } else {
    offers.add_values(*open);
  }
  return offers.lines();
}

}  // namespace sixma
