#include "model/leaks/sketch.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <stdexcept>

#include "model/dataset/splits.hpp"
#include "model/leaks/overlaps.hpp"
#include "tests/support/genome_windows.hpp"

namespace sixma {

TEST_CASE("a stored sketch finds exactly the shifted copies on either strand") {
  for (const int length : {11, 21, 41, 101}) {
    CAPTURE(length);
    const Dataset data = cut_from_genome(length < 40 ? 600 : 200 * length, 400, length, length);
    const std::vector<std::uint32_t> rows = all_rows(data.size());
    const Windows train = data.windows.select(Rows(rows).first(200));
    const Windows test = data.windows.select(Rows(rows).last(200));
    Sketch sketch(data.windows.select(Rows(rows).first(120)));
    sketch.merge(Sketch(data.windows.select(Rows(rows).subspan(100, 100))));
    CHECK(sketch.bytes() == Sketch(train).bytes());

    const std::vector<std::uint8_t> seen = Sketch::from_bytes(sketch.bytes()).seen(test);
    CHECK(seen == overlapping(test, train));
    CHECK(std::ranges::count(seen, 1) > 0);
    CHECK(std::ranges::count(seen, 0) > 0);
  }
}

TEST_CASE("an empty sketch has no bytes and has seen nothing") {
  CHECK(Sketch().bytes().empty());
  CHECK(Sketch::from_bytes({}).empty());
  CHECK(Sketch().seen(cut_from_genome(100, 1, 41, 1).windows) == std::vector<std::uint8_t>{0});
}

TEST_CASE("a sketch stays incomplete once part of its history is unknown") {
  Sketch sketch(cut_from_genome(100, 1, 41, 1).windows);
  CHECK(Sketch::from_bytes(sketch.bytes()).complete());
  sketch.merge(Sketch::from_bytes(Sketch::unknown().bytes()));
  CHECK_FALSE(Sketch::from_bytes(sketch.bytes()).complete());
  CHECK_FALSE(sketch.empty());
}

TEST_CASE("a damaged sketch is refused or read, never overrun") {
  const std::vector<std::uint8_t> whole = Sketch(cut_from_genome(900, 20, 41, 1).windows).bytes();
  for (std::size_t size = 1; size < whole.size(); ++size)
    CHECK_THROWS_AS(Sketch::from_bytes(std::span(whole).first(size)), std::runtime_error);
  for (const std::size_t header_byte : {0, 1, 3, 6, 9}) {
    std::vector<std::uint8_t> damaged = whole;
    damaged[header_byte] = 0xff;
    CHECK_THROWS_AS(Sketch::from_bytes(damaged), std::runtime_error);
  }
  std::vector<std::uint8_t> endless = whole;
  std::fill(endless.begin() + 10, endless.end(), 0xff);
  CHECK_THROWS_AS(Sketch::from_bytes(endless), std::runtime_error);
}

}  // namespace sixma
