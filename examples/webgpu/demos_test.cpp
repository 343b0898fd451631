#include "demos.h"

#include "catch.h"

namespace example {

TEST_CASE("The compute shader reads zeros past its input, and writes nothing past its output") {
  // A store that was clamped, not dropped, would leave {0, 0} last; a load that was clamped would give {-2, -4}.
  const std::vector<Peak> expected = {{9, 7}, {9, 5}, {4, -4}, {1, -7}, {0, -7}, {0, -2}};
  CHECK(findPeaks({3, 9, 4, 1, -5, -2}) == expected);
}

TEST_CASE("The picture is a disc over checks") {
  const std::vector<Pixel> picture = drawDisc({0.25F, 0.625F}, 0.125F);
  const auto at = [&](uint32_t x, uint32_t y) { return picture.at(y * kPictureSide + x); };
  const Pixel orange = {255, 153, 0, 255};
  const Pixel dark = {40, 40, 40, 255};
  const Pixel light = {90, 90, 90, 255};
  // Checks are 32 pixels wide. The disc's center is at (64, 160), and its radius is 32.
  CHECK(at(0, 0) == dark);
  CHECK(at(32, 0) == light);
  CHECK(at(32, 32) == dark);
  CHECK(at(255, 0) == light);
  CHECK(at(64, 160) == orange);
  CHECK(at(93, 160) == orange);
  CHECK(at(99, 160) == dark);
  CHECK(at(64, 130) == orange);
  CHECK(at(64, 125) == light);
}

}  // namespace example
