#pragma once

#include <functional>

#include "program.h"

namespace shlc::test::differential {

// Drops and simplifies parts of a program for as long as it `stillFails`, which must turn down one that is ill formed.
void reduce(Program& program, const std::function<bool()>& stillFails);

}  // namespace shlc::test::differential
