#include "model/ensemble/combine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "apps/command.hpp"
#include "apps/options/data_arguments.hpp"
#include "apps/options/output_name.hpp"
#include "apps/options/runtime.hpp"
#include "apps/report/model_card.hpp"
#include "apps/version.hpp"
#include "data/io/output_file.hpp"
#include "model/ensemble/ensemble.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

class Combine final : public Command {
 public:
  void declare(CommandLine& line) override {
    line.add("models", names_, "Bundled models or files, of any architectures")
        .required()
        .shown_as("NAME|FILE");
    line.add("-o,--output", output_, "The model file to write").required().shown_as("MODEL");
    line.add("--weights", weights_, "One for each model, such as 2,1; default equal")
        .comma_separated()
        .range(1e-6, 1e6)
        .shown_as("LIST");
    add_quiet_option(line, quiet_);
  }

  void run() override {
    if (names_.size() < 2 || names_.size() > kMostMembers)
      throw UsageError(fmt::format("combine takes 2 to {} models", kMostMembers));
    if (weights_.empty()) weights_.assign(names_.size(), 1);
    if (weights_.size() != names_.size())
      throw UsageError(fmt::format("--weights has {} values for {} models; give one each, as in 2,1",
                                   weights_.size(), names_.size()));
    OutputFile output(model_path(output_), names_);

    std::vector<StoredModel> models;
    std::string command = "sixma combine";
    for (const std::string& name : names_) {
      models.push_back(open_model(name));
      command += " " + file_word(name);
      const WindowShape own = models.back().model->shape();
      if (const WindowShape first = models.front().model->shape(); own != first)
        throw std::runtime_error(fmt::format(
            "{} scores {} bases around {}, but {} scores {} around {}; combine models of one window", name,
            own.length, own.centre, names_.front(), first.length, first.centre));
    }
    StoredModel combined = combine(models, weights_);
    Facts& provenance = combined.card.provenance;
    for (std::size_t m = 0; m < models.size(); ++m) {
      for (const auto& [name, value] : models[m].card.provenance)
        if (name == "trained on" || name.ends_with("command"))
          provenance.emplace_back(fmt::format("model {} {}", m + 1, name), value);
    }
    provenance.emplace_back("command", fmt::format("{} --weights {}", command, fmt::join(weights_, ",")));
    provenance.emplace_back("made with", version());
    if (combined.card.held_out.scores.empty())
      Console(quiet_).note(
          "the models hold out no common set of windows, so the result has no held-out scores");
    output.write(serialize(combined));
    output.commit();
    if (output_ != "-") print(card_text(combined));
  }

 private:
  std::vector<std::string> names_;
  std::string output_;
  std::vector<double> weights_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> combine_command() { return std::make_unique<Combine>(); }

}  // namespace sixma
