#pragma once

#include "report.h"

namespace shlc::bench {

// Times generated shaders at sizes 100 and 1,000. Where the compiler is linear, time and output grow ten times.
void addScalingBenchmarks(Report& report);

}  // namespace shlc::bench
