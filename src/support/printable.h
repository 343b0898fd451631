// Source text made safe to show.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace shlc {

// Appends `text` with invalid bytes as <FF>, and control and invisible characters as <U+001B>. Gives the number of
// terminal columns that this takes.
size_t appendPrintable(std::string& out, std::string_view text);

}  // namespace shlc
