// What the `//>` lines of a file under run/ ask for. See README.md.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpu.h"
#include "values.h"

namespace shlc::test {

struct Scenario {
  struct Expectation {
    std::string subject;             // The head of its line.
    std::optional<size_t> resource;  // In `bindings`. Unset for the picture.
    Numbers values;
  };

  Bindings bindings;
  std::array<uint32_t, 3> groups = {1, 1, 1};
  bool draws = false;
  Drawing drawing;
  std::string vertexEntryPoint;  // Empty: one triangle covers the target.
  std::vector<Expectation> expectations;
};

// Throws on a line that it does not understand.
Scenario parseScenario(std::string_view source);

}  // namespace shlc::test
