#include "apps/training_arguments.hpp"

#include <fmt/format.h>

#include "apps/data_arguments.hpp"
#include "model/architectures.hpp"

namespace sixma {

void TrainingArguments::declare(CommandLine& line) {
  line.section("Training");
  std::vector<std::pair<std::string, std::string>> architectures;
  for (const std::string& name : architecture_names()) architectures.emplace_back(name, name);
  line.choice("--arch", options.architecture, architectures, "The kind of model");
  line.add("--seed", seed, "The same seed gives the same result");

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
  line.choice<Prior>("--prior", network.prior, {{"balanced", Prior::kBalanced}, {"data", Prior::kData}},
                     "Whether scores assume equal classes (default) or the data's ratio");
}

std::optional<WindowShape> TrainingArguments::open() {
  if (init.empty()) return std::nullopt;
  StoredModel stored = open_model(init);
  init_card = std::move(stored.card);
  options.network.init = stored.model;
  return stored.model->shape();
}

std::string TrainingArguments::words() const {
  return fmt::format("{}--seed {}", init.empty() ? "" : "--init " + file_word(init) + " ", seed);
}

}  // namespace sixma
