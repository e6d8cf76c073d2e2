#include "apps/report/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace sixma {
namespace {

constexpr double kHeight = 300;
constexpr double kLeft = 58;
constexpr double kRight = 14;
constexpr double kTop = 12;
constexpr double kBottom = kHeight - 44;
constexpr double kSlack = 1e-9;
constexpr int kColours = 8;

// 1, 2 or 5 times a power of ten, for at most six steps.
double round_step(double span) {
  const double power = std::pow(10, std::floor(std::log10(span / 6)));
  for (const double multiple : {1, 2, 5})
    if (span <= 6 * multiple * power) return multiple * power;
  return 10 * power;
}

std::vector<double> ticks(double low, double high, double step) {
  std::vector<double> values;
  for (auto i = std::llround(std::ceil(low / step - kSlack)); i * step <= high + kSlack * step; ++i)
    values.push_back(i * step);
  return values;
}

std::string stroke(const Series& series, std::string_view path) {
  const Mark mark = series.mark;
  const char* style = mark == Mark::kThinLine ? "fill='none' opacity='.55'"
                      : mark == Mark::kDashes ? "fill='none' stroke-width='1.5' stroke-dasharray='5 4'"
                      : mark == Mark::kDots   ? "stroke-width='4.5' stroke-linecap='round' opacity='.65'"
                      : mark == Mark::kArea   ? "fill='currentColor' fill-opacity='.25' stroke-width='1.3'"
                                              : "fill='none' stroke-width='2'";
  return fmt::format("<path class='{}' stroke='currentColor' stroke-linejoin='round' {} d='{}'/>\n",
                     series.colour == kGrey ? "grey" : fmt::format("c{}", series.colour % kColours), style,
                     path);
}

}  // namespace

Frame::Frame(Plot plot)
    : plot_(std::move(plot)), x_(fit(plot_, plot_.x, &Point::x)), y_(fit(plot_, plot_.y, &Point::y)) {}

Frame::Scale Frame::fit(const Plot& plot, const Axis& axis, double Point::* coordinate) {
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  for (const Series& series : plot.series)
    for (const Point& point : series.points) {
      if (!std::isfinite(point.*coordinate)) continue;
      least = std::min(least, point.*coordinate);
      most = std::max(most, point.*coordinate);
    }
  Scale scale{.low = axis.low.value_or(std::isfinite(least) ? least : 0), .high = axis.high.value_or(most)};
  if (scale.high - scale.low <= kSlack * std::abs(scale.low)) scale.high = scale.low + 1;
  scale.step = std::max(round_step(scale.high - scale.low), axis.whole_numbers ? 1.0 : 0.0);
  if (!axis.low) scale.low = std::floor(scale.low / scale.step + kSlack) * scale.step;
  if (!axis.high) scale.high = std::ceil(scale.high / scale.step - kSlack) * scale.step;
  return scale;
}

double Frame::width() const { return plot_.wide ? 930 : 450; }

Point Frame::place(Point point) const {
  return {kLeft + (point.x - x_.low) / (x_.high - x_.low) * (width() - kLeft - kRight),
          kBottom - (point.y - y_.low) / (y_.high - y_.low) * (kBottom - kTop)};
}

std::string Frame::draw_axes() const {
  std::string svg;
  for (const double x : ticks(x_.low, x_.high, x_.step))
    svg += fmt::format(
        "<path class='grid' d='M{0:.1f} {1}V{2}'/><text x='{0:.1f}' y='{3}' "
        "text-anchor='middle'>{4:g}</text>\n",
        place({x, 0}).x, kTop, kBottom, kBottom + 18, x);
  for (const double y : ticks(y_.low, y_.high, y_.step))
    svg += fmt::format(
        "<path class='grid' d='M{0} {1:.1f}H{2}'/><text x='{3}' y='{1:.1f}' dy='4' "
        "text-anchor='end'>{4:g}</text>\n",
        kLeft, place({0, y}).y, width() - kRight, kLeft - 6, y);
  return svg + fmt::format(
                   "<text x='{}' y='{}' text-anchor='middle'>{}</text>"
                   "<text transform='translate(12 {}) rotate(-90)' text-anchor='middle'>{}</text>\n",
                   (kLeft + width() - kRight) / 2, kHeight - 7, escape_html(plot_.x.label),
                   (kTop + kBottom) / 2, escape_html(plot_.y.label));
}

std::string Frame::draw_series(const Series& series) const {
  Series shown{.colour = series.colour, .mark = series.points.size() == 1 ? Mark::kDots : series.mark};
  std::string path;
  for (const Point& point : series.points) {
    if (!std::isfinite(point.x + point.y)) continue;
    const auto [x, y] = place(point);
    path += shown.mark == Mark::kDots ? fmt::format("M{:.1f} {:.1f}h0", x, y)
                                      : fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x, y);
  }
  return stroke(shown, path);
}

Figure Frame::draw(std::string_view marks) const {
  Figure figure{.title = plot_.title, .caption = plot_.caption, .wide = plot_.wide};
  figure.svg = fmt::format("<svg viewBox='0 0 {} {}' role='img' aria-label='{}'>\n{}", width(), kHeight,
                           escape_html(plot_.title), draw_axes());
  for (const Series& series : plot_.series) {
    figure.svg += draw_series(series);
    const char* sample = series.mark == Mark::kDots   ? "M11 5h0"
                         : series.mark == Mark::kArea ? "M1 1h20v8h-20z"
                                                      : "M0 5h22";
    if (!series.name.empty())
      figure.legend +=
          fmt::format("<span><svg>{}</svg>{}</span>", stroke(series, sample), escape_html(series.name));
  }
  figure.svg += fmt::format("{}</svg>", marks);
  return figure;
}

Curve histogram_outline(std::span<const double> heights, double low, double high) {
  const double bin = (high - low) / heights.size();
  Curve outline{{low, 0}};
  for (std::size_t i = 0; i < heights.size(); ++i)
    outline.insert(outline.end(), {{low + i * bin, heights[i]}, {low + (i + 1) * bin, heights[i]}});
  outline.push_back({high, 0});
  return outline;
}

Plot roc_plot() {
  return {.title = "ROC",
          .x = {"false positive rate", 0, 1},
          .y = {"sensitivity", 0, 1},
          .series = {{.points = {{0, 0}, {1, 1}}, .colour = kGrey, .mark = Mark::kDashes}}};
}

}  // namespace sixma
