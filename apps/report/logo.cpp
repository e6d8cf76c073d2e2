#include "apps/report/logo.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace sixma {
namespace {

// Outlines that fill the unit square, so that no font decides a letter's height.
struct Glyph {
  const char* colour;
  const char* path;
};

// By base code.
constexpr Glyph kGlyphs[] = {
    {"c2", "M0 1 .4 0H.6L1 1H.8L.7 .74H.3L.2 1ZM.36 .58H.64L.5 .2Z"},
    {"c3", "M0 0H1V.17H.6V1H.4V.17H0Z"},
    {"c1", "M.91 .213A.5 .5 0 1 0 1 .5H.52V.65H.78A.31 .33 0 1 1 .754 .311Z"},
    {"c0", "M.91 .213A.5 .5 0 1 0 .91 .787L.754 .689A.31 .33 0 1 1 .754 .311Z"},
};

constexpr double kHalfWidth = 0.46;
constexpr double kLeastVisible = 0.3;  // In the SVG's units.

// The tallest letter is outermost.
std::string draw_stack(const Frame& frame, const LetterHeights& heights, double x) {
  std::array bases{0, 1, 2, 3};
  std::ranges::sort(bases, {}, [&](int base) { return std::pair(std::abs(heights[base]), base); });
  std::string svg;
  double top = 0;
  double bottom = 0;
  for (const int base : bases) {
    const double size = std::abs(heights[base]);
    const double upper = heights[base] > 0 ? top += size : (bottom -= size) + size;
    const Point from = frame.place({x - kHalfWidth, upper});
    const Point to = frame.place({x + kHalfWidth, upper - size});
    if (to.y - from.y < kLeastVisible) continue;
    svg += fmt::format(
        "<path class='{}' fill='currentColor' fill-rule='evenodd' transform='matrix({:.2f} 0 0 {:.2f} {:.1f} "
        "{:.2f})' d='{}'/>\n",
        kGlyphs[base].colour, to.x - from.x, to.y - from.y, from.x, from.y, kGlyphs[base].path);
  }
  return svg;
}

Axis offset_axis(int first, int count) {
  return {"offset from the site", first - 0.5, first + count - 0.5, true};
}

}  // namespace

Figure draw_logo(Plot plot, std::span<const LetterHeights> stacks, int first) {
  double highest = 0;
  double lowest = 0;
  for (const LetterHeights& heights : stacks) {
    double sums[2] = {};
    for (const double height : heights) sums[height > 0 ? 1 : 0] += height;
    lowest = std::min(lowest, sums[0]);
    highest = std::max(highest, sums[1]);
  }
  plot.x = offset_axis(first, static_cast<int>(stacks.size()));
  plot.y.low = plot.y.low.value_or(lowest);
  plot.y.high = plot.y.high.value_or(highest);
  const Frame frame(std::move(plot));
  std::string letters;
  for (const LetterHeights& heights : stacks) letters += draw_stack(frame, heights, first++);
  return frame.draw(letters);
}

LetterHeights information(const std::array<double, 4>& shares) {
  double bits = 2;
  for (const double share : shares) bits += share > 0 ? share * std::log2(share) : 0;
  LetterHeights heights;
  std::ranges::transform(shares, heights.begin(), [&](double share) { return share * bits; });
  return heights;
}

Plot attention_plot(int window_length) {
  const std::vector<double> even(window_length, 1.0 / window_length);
  return {.title = "Attention by position",
          .x = offset_axis(-window_length / 2, window_length),
          .y = {"mean attention, %", 0},
          .series = {{"even share", attention_curve(even), kGrey, Mark::kDashes}},
          .caption = "A base is active in a window where it gets more than the even share.",
          .wide = true};
}

Curve attention_curve(std::span<const double> profile) {
  Curve curve;
  int offset = -static_cast<int>(profile.size() / 2);
  for (const double share : profile) curve.push_back({static_cast<double>(offset++), 100 * share});
  return curve;
}

}  // namespace sixma
