#include "support/spelling.h"

#include <algorithm>
#include <array>

#include "support/text.h"

namespace shlc {
namespace {

constexpr size_t kLongestName = 63;
// A wrong letter case costs 1, and so counts for less than any other slip.
constexpr size_t kEditCost = 4;

size_t replacementCost(char a, char b) { return a == b ? 0 : toLower(a) == toLower(b) ? 1 : kEditCost; }

// The cheapest way from one name to the other by inserting, deleting, replacing, and swapping neighbours.
size_t editCost(std::string_view a, std::string_view b) {
  std::array<std::array<size_t, kLongestName + 1>, 3> rows{};
  for (size_t j = 0; j <= b.size(); ++j) rows[0][j] = j * kEditCost;
  for (size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i - 1) % 3];
    row[0] = i * kEditCost;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min(std::min(above[j], row[j - 1]) + kEditCost, above[j - 1] + replacementCost(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + kEditCost);
      }
    }
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

// One slip in every three letters is allowed, and some wrong letter cases besides.
Suggester::Suggester(std::string_view wrong) : wrong_(wrong), costToBeat_((wrong.size() / 3 + 1) * kEditCost) {}

void Suggester::consider(std::string_view candidate) {
  const size_t longer = std::max(wrong_.size(), candidate.size());
  const size_t shorter = std::min(wrong_.size(), candidate.size());
  if (longer > kLongestName || (longer - shorter) * kEditCost >= costToBeat_ || candidate == wrong_) return;
  if (const size_t cost = editCost(wrong_, candidate); cost < costToBeat_) {
    best_ = candidate;
    costToBeat_ = cost;
  }
}

}  // namespace shlc
