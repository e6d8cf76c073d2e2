#include "apps/options/training_arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "apps/options/classical_arguments.hpp"
#include "data/io/text.hpp"
#include "model/architectures.hpp"
#include "model/dataset/rows.hpp"
#include "model/dataset/sampling.hpp"
#include "model/ensemble/ensemble.hpp"
#include "model/leaks/copies.hpp"
#include "model/properties/property_table.hpp"
#include "model/training/checkpoint.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

int parse_seeds(std::string_view text) {
  const int seeds = parse_number<int>(text).value_or(0);
  if (seeds < 1 || seeds > kMostMembers)
    throw UsageError(fmt::format("--ensemble: {} is neither branches nor a whole number from 1 to {}",
                                 excerpt(text), kMostMembers));
  return seeds;
}

// "1:20" and "20" both give 20.
double parse_ratio(std::string_view text) {
  const std::size_t colon = text.find(':');
  const double positives =
      colon == std::string_view::npos ? 1 : parse_number<double>(text.substr(0, colon)).value_or(0);
  const double negatives = parse_number<double>(text.substr(colon + 1)).value_or(0);
  if (positives <= 0 || negatives <= 0 || !std::isnormal(negatives / positives))
    throw UsageError(fmt::format("--ratio: {} is not positives to negatives, such as 1:20", excerpt(text)));
  return negatives / positives;
}

}  // namespace

void TrainingArguments::declare(CommandLine& line) {
  line.section("Training");
  std::vector<std::pair<std::string, std::string>> architectures;
  for (const std::string& name : architecture_names()) architectures.emplace_back(name, name);
  line.choice("--arch", options.architecture, architectures, "The kind of model");
  line.add("--seed", seed, "The same seed gives the same result");
  line.add("--ensemble", ensemble, "Average N seeds, or weigh one cnn for each branch")
      .shown_as("N|branches");
  line.add("--ratio", ratio, "Train on N negatives to each positive, leaving out windows at random")
      .shown_as("1:N");
  line.add("--exclude", exclude, "Leave out windows that share a 20-mer with these, such as a later test set")
      .shown_as("FILE");

  line.section("Networks (defaults suit the data's size)");
  NetworkOptions& network = options.network;
  line.add("--init", init, "Fine-tune this model").shown_as("NAME|FILE");
  line.add("--epochs", network.epochs, "Passes over the data").range(1, 100'000);
  line.add("--batch", network.batch, "Windows in each step").range(1, 16'384);
  line.add("--learning-rate", network.learning_rate, "Adam's peak rate").range(1e-9, 10);
  line.add("--dropout", network.dropout, "Share of units dropped, rounded to 1/128").range(0, 0.95);
  line.add("--branches", network.branches, "Some of monomer,dimer,dpp,density")
      .comma_separated()
      .shown_as("LIST");
  line.add("--properties", properties,
           "Dinucleotide properties for the dpp branch, as from select-properties")
      .shown_as("FILE");
  line.choice<Prior>("--prior", network.prior, {{"balanced", Prior::kBalanced}, {"data", Prior::kData}},
                     "Whether scores assume equal classes (default) or the data's ratio");
  declare_classical_options(line, options.classical);
}

std::vector<std::string> TrainingArguments::paths(const DataArguments& data) const {
  std::vector<std::string> all = data.paths();
  all.insert(all.end(), {init, properties.value_or("")});
  all.insert(all.end(), exclude.begin(), exclude.end());
  return all;
}

Dataset TrainingArguments::read(const DataArguments& data, Progress& progress) {
  options.weigh_branches = lower_case(ensemble) == "branches";
  if (!options.weigh_branches) options.seeds = parse_seeds(ensemble);
  if (ratio) options.ratio = parse_ratio(*ratio);
  if (properties) options.network.properties = standardize(read_properties(*properties));
  std::optional<WindowShape> shape;
  if (!init.empty()) {
    StoredModel stored = open_model(init);
    init_card = std::move(stored.card);
    options.network.init = stored.model;
    shape = stored.model->shape();
  }
  Dataset dataset = data.read(shape, progress);
  if (!exclude.empty())
    progress.warn(
        fmt::format("--exclude left out {} windows", with_commas(exclude_overlaps(dataset, exclude))));
  if (const std::size_t count = count_copies(dataset, all_rows(dataset.size())).in_both_classes)
    progress.warn(fmt::format("sequences in both classes: {}; they are kept, so check their labels",
                              with_commas(count)));
  return dataset;
}

Facts TrainingArguments::identify(const std::string& command, const Dataset& data, const std::string& recipe,
                                  Scorer scorer) const {
  constexpr std::array kScorers{"auto", "layers", "fused", "tables"};
  const NetworkOptions& network = options.network;
  return {{"command", command},
          {"data", fmt::format("{} windows, checksum {:016x}", data.size(), checksum(data))},
          {"recipe", recipe},
          {"seed", std::to_string(seed)},
          {"scorer", kScorers.at(static_cast<std::size_t>(scorer))},
          {"initial model", network.init ? digest(store_model(*network.init).serialize()) : "none"},
          {"properties",
           network.properties ? digest(fmt::to_string(fmt::join(network.properties->values, " "))) : "none"}};
}

std::string TrainingArguments::words() const {
  std::string text;
  if (!init.empty()) text += "--init " + file_word(init) + " ";
  if (properties) text += "--properties " + file_word(*properties) + " ";
  for (const std::string& path : exclude) text += "--exclude " + file_word(path) + " ";
  return fmt::format("{}--seed {}", text, seed);
}

}  // namespace sixma
