#include <fmt/format.h>
#include <fmt/ranges.h>

#include "apps/options/data_arguments.hpp"
#include "apps/options/output_name.hpp"
#include "apps/options/runtime.hpp"
#include "data/io/fields.hpp"
#include "data/io/output_file.hpp"
#include "model/properties/property_selection.hpp"

namespace sixma {
namespace {

std::string properties_table(std::span<const RankedProperty> properties, char separator) {
  std::string text = fmt::format("property{0}mcc{0}correlation", separator);
  for (int dimer = 0; dimer < 16; ++dimer) text += separator + dimer_name(dimer);
  for (const auto& [property, mcc, correlation] : properties) {
    append_text_field(text += '\n', property.name, separator);
    text += fmt::format("{0}{1:.4f}{0}{2:.3f}{0}{3}", separator, mcc, correlation,
                        fmt::join(property.values, std::string(1, separator)));
  }
  return text + '\n';
}

class SelectProperties final : public Command {
 public:
  void declare(CommandLine& line) override {
    line.add("--properties", table_, "Dinucleotide properties to choose from").required().shown_as("FILE");
    line.add("--top", top_, "How many of the best to consider").range(1, kMostProperties);
    line.add("--max-correlation", max_correlation_,
             "Drop those that correlate with the best by more; 1 keeps all")
        .range(0, 1);
    line.add("--seed", seed_, "The same seed gives the same folds");
    line.add("-o,--output", output_, "A table that train --properties reads").shown_as("FILE");
    data_.declare(line);
    runtime_.declare_cpu(line);
  }

  void run() override {
    Runtime runtime(runtime_);
    std::vector<std::string> inputs = data_.paths();
    inputs.push_back(table_);
    check_extension("-o", output_, OutputKind::kTable);
    OutputFile output(output_, inputs);
    const std::vector<Property> properties = read_properties(table_);
    const Dataset data = data_.read(std::nullopt, runtime.console());

    const auto kept = select_properties(rank_properties(data, properties, seed_, runtime.console()), top_,
                                        max_correlation_);
    runtime.console().note(fmt::format("kept {} of {} properties", kept.size(), properties.size()));
    output.write(properties_table(kept, separator_for(output_)));
    output.commit();
  }

 private:
  std::string table_;
  int top_ = 20;
  double max_correlation_ = 0.9;
  std::uint64_t seed_ = 1;
  std::string output_ = "-";
  DataArguments data_;
  RuntimeOptions runtime_;
};

}  // namespace

std::unique_ptr<Command> select_properties_command() { return std::make_unique<SelectProperties>(); }

}  // namespace sixma
