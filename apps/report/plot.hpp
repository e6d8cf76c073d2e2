#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "apps/report/page.hpp"
#include "model/evaluation/curves.hpp"

namespace sixma {

enum class Mark { kLine, kThinLine, kDashes, kDots, kArea };

inline constexpr int kGrey = -1;

struct Series {
  std::string name;  // For the legend; empty leaves it out.
  Curve points;
  int colour = 0;  // 0 to 7, then round again; or kGrey.
  Mark mark = Mark::kLine;
};

struct Axis {
  std::string label;
  // An end that is not given fits the data.
  std::optional<double> low{};
  std::optional<double> high{};
  bool whole_numbers = false;
};

struct Plot {
  std::string title;
  Axis x, y;
  std::vector<Series> series{};
  std::string caption{};
  bool wide = false;
};

// A plot's axes, for a drawing with marks of its own.
class Frame {
 public:
  explicit Frame(Plot plot);

  // A point of the data in the SVG's coordinates.
  Point place(Point point) const;
  // The axes and series, and over them `marks`, which is SVG.
  Figure draw(std::string_view marks = {}) const;

 private:
  struct Scale {
    double low = 0, high = 1, step = 1;
  };

  static Scale fit(const Plot& plot, const Axis& axis, double Point::* coordinate);
  double width() const;
  std::string draw_axes() const;
  std::string draw_series(const Series& series) const;

  Plot plot_;
  Scale x_, y_;
};

inline Figure draw(Plot plot) { return Frame(std::move(plot)).draw(); }

// The outline of equal bins from `low` to `high`, to be drawn as Mark::kArea.
Curve histogram_outline(std::span<const double> heights, double low, double high);

// Axes and the diagonal of chance, ready for ROC curves.
Plot roc_plot();

}  // namespace sixma
