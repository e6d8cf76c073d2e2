#include "apps/report/explanation_page.hpp"

#include <fmt/format.h>

#include "apps/report/logo.hpp"
#include "data/io/text.hpp"

namespace sixma {

std::string explanation_page(std::string_view title, const MeanExplanation& mean,
                             const Provenance& provenance) {
  const int length = static_cast<int>(mean.importance.size());
  Page page(title);
  page.facts({{"windows", with_commas(mean.windows)}, {"mean score", fmt::format("{:.3f}", mean.score)}});
  page.figure(
      draw_logo({.title = "What each base contributes",
                 .y = {"mean score lost when changed"},
                 .caption = "A letter above the axis argues for a site, and one below it against. Its "
                            "height is the score lost by changing it, summed over the windows that have "
                            "it and divided by all windows. The site itself is never changed.",
                 .wide = true},
                mean.importance, -length / 2));
  if (!mean.attention.empty()) {
    Plot plot = attention_plot(length);
    plot.series.push_back({"these windows", attention_curve(mean.attention)});
    page.figure(draw(std::move(plot)));
  }
  add_provenance(page, provenance);
  return page.html();
}

}  // namespace sixma
