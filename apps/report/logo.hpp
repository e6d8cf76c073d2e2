// Sequence logos, and other figures whose x axis is the distance from the site.
#pragma once

#include <array>
#include <span>

#include "apps/report/plot.hpp"

namespace sixma {

// Each base's height at one position, by base code. Negative heights hang below the axis.
using LetterHeights = std::array<double, 4>;

// Draws one stack at each x from `first` on. An end of the y axis that `plot` leaves open fits the stacks.
Figure draw_logo(Plot plot, std::span<const LetterHeights> stacks, int first);

// Heights in bits, from the bases' shares.
LetterHeights information(const std::array<double, 4>& shares);

// Axes for attention, with a line at the even share above which a base is active.
Plot attention_plot(int window_length);
// Percentages by offset, from a window's shares.
Curve attention_curve(std::span<const double> profile);

}  // namespace sixma
