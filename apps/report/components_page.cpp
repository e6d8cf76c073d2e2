#include "apps/report/components_page.hpp"

#include <fmt/format.h>

#include "apps/report/plot.hpp"
#include "apps/version.hpp"
#include "data/io/text.hpp"
#include "engine/random.hpp"
#include "model/classical/crop.hpp"
#include "model/classical/principal_components.hpp"
#include "model/dataset/rows.hpp"

namespace sixma {
namespace {

// More dots than this only hide each other.
constexpr std::size_t kMostDots = 4000;

struct Sample {
  Windows windows;
  std::vector<std::uint8_t> labels{};  // Empty without labels.
};

Sample sample_to_plot(const FeatureRecords& records, std::uint64_t seed) {
  std::vector<std::uint32_t> order = all_rows(records.ids.size());
  Random(seed).shuffle(order);
  Sample sample{Windows(records.windows.length())};
  for (const std::uint32_t record : order) {
    if (sample.windows.size() == kMostDots) break;
    if (records.window_of[record] == FeatureRecords::kUnusable) continue;
    sample.windows.append(records.windows[records.window_of[record]]);
    if (!records.labels.empty()) sample.labels.push_back(records.labels[record]);
  }
  return sample;
}

Figure components_figure(const std::string& title, const Descriptor& descriptor, const Sample& sample) {
  const auto [coordinates, shares] = principal_components(descriptor.describe(sample.windows.span()));
  Plot plot{.title = fmt::format("{}: {} columns", title, descriptor.columns.size()),
            .x = {fmt::format("First component, {:.1f}% of variance", 100 * shares[0])},
            .y = {fmt::format("Second component, {:.1f}%", 100 * shares[1])}};
  // Classes take turns in thin layers, so that neither covers the other.
  constexpr std::size_t kLayerRows = 200;
  const std::vector<std::string> names = sample.labels.empty()
                                             ? std::vector<std::string>{""}
                                             : std::vector<std::string>{"positives", "negatives"};
  for (std::size_t row = 0; row < coordinates.rows; ++row) {
    for (int colour = 0; row % kLayerRows == 0 && colour < std::ssize(names); ++colour)
      plot.series.push_back({row == 0 ? names[colour] : "", {}, colour, Mark::kDots});
    // Positives have the first colour, as in the other reports.
    const std::size_t place = sample.labels.empty() ? 0 : 1 - sample.labels[row];
    plot.series[row / kLayerRows * names.size() + place].points.push_back(
        {coordinates.row(row)[0], coordinates.row(row)[1]});
  }
  return draw(std::move(plot));
}

}  // namespace

std::string components_page(const FeatureRecords& records, const ComponentsSetup& setup,
                            std::string_view command) {
  const Sample sample = sample_to_plot(records, setup.seed);
  const int length = records.windows.length();
  Page page("Principal components of descriptors");
  page.paragraph(
      "Each dot is a window. Columns are centred but not scaled, and labels play no part but colour.");
  for (const std::string& name : setup.descriptors)
    page.figure(components_figure(name, make_descriptor({&name, 1}, length, setup.transitions), sample));
  page.facts({{"windows plotted",
               fmt::format("{} of {}", with_commas(sample.windows.size()), with_commas(records.ids.size()))},
              {"bases used", cropped_range(length + 2 * setup.crop, setup.crop)},
              {"made with", version()}});
  page.code(command);
  return page.html();
}

}  // namespace sixma
