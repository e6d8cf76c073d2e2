#include "apps/options/classical_arguments.hpp"

#include <span>

#include "model/classical/recipe.hpp"

namespace sixma {

void declare_classical_options(CommandLine& line, ClassicalOptions& options) {
  const auto one_of = [&](const char* name, std::optional<std::string>& target,
                          std::span<const char* const> words, const char* help) {
    std::vector<std::pair<std::string, std::string>> choices;
    for (const char* word : words) choices.emplace_back(word, word);
    line.choice(name, target, choices, help);
  };

  line.section("ricepred, markov and i6ma-pred");
  line.add("--crop", options.crop, "Bases dropped from each end; default 2, or 0 for i6ma-pred");
  line.add("--descriptors", options.descriptors, "Default BINARY,NCP,TNC,Markov; `features --help` lists all")
      .comma_separated()
      .shown_as("LIST");
  one_of("--select", options.select, kSelectWords,
         "Choose columns before (default) or after the descriptors are fused");
  one_of("--selector", options.selector, kSelectorWords, "What ranks the columns; default xgboost");
  one_of("--scale", options.scale, kScaleWords, "Default min-max");
  one_of("--classifier", options.classifier, kClassifierWords, "Default svm");
  line.add("--cost", options.cost, "The SVM's C; default 1");
  line.add("--gamma", options.gamma, "The SVM's gamma; default: the paper's for its features, else variance")
      .shown_as("FLOAT|auto|variance");
  line.flag("--grid", options.grid, "Choose C and gamma from 2^-5 to 2^5, within the training data");
}

}  // namespace sixma
