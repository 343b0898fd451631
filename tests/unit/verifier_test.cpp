// Checks the verifier on the hand-written modules under verify/. See README.md.
#include <fmt/core.h>
#include <spirv-tools/libspirv.hpp>

#include <array>
#include <bit>
#include <filesystem>
#include <map>
#include <random>
#include <regex>
#include <set>

#include "catch.h"
#include "cli/files.h"
#include "text.h"
#include "verify/facts.h"
#include "verify/verify.h"

namespace shlc::test {
namespace {

const std::filesystem::path kFolder = std::filesystem::path(SHLC_SOURCE_DIR) / "tests" / "verify";

// Defines each name like %3u, %-1f or %8l as that number.
std::string numbersIn(const std::string& text) {
  static const std::regex kNumber("%(-?[0-9]+)([sulhfd])");
  static const std::map<std::string, std::string> kTypes = {{"s", "ushort"}, {"u", "uint"},  {"l", "ulong"},
                                                            {"h", "half"},   {"f", "float"}, {"d", "double"}};
  std::set<std::string> definitions;
  for (std::sregex_iterator match(text.begin(), text.end(), kNumber), end; match != end; ++match) {
    const std::string value =
        (*match)[2] == "u" ? std::to_string(uint32_t(std::stoll((*match)[1]))) : (*match)[1].str();
    definitions.insert(fmt::format("{} = OpConstant %{} {}\n", match->str(), kTypes.at((*match)[2]), value));
  }
  std::string all;
  for (const std::string& each : definitions) all += each;
  return all;
}

std::vector<uint32_t> assemble(const std::string& lines) {
  static const std::string kFrame = cli::readText(kFolder / "frame.spvasm");
  std::map<std::string, std::string> parts = {{"module", ""}, {"entry", ""}, {"annotation", ""}, {"global", ""}};
  std::string body;
  for (const std::string& line : split(lines, "\n")) {
    const std::string head = line.substr(0, line.find(' '));
    if (head != "robust") parts.contains(head) ? parts[head] += line.substr(head.size()) + "\n" : body += line + "\n";
  }
  parts["body"] = body;
  parts["numbers"] = numbersIn("%0u %1u %2u %4u %77u" + lines);
  std::string text = kFrame;
  for (const auto& [name, part] : parts) text.replace(text.find("@" + name), name.size() + 1, part);
  // A name may not hold a minus sign.
  for (size_t at = 0; (at = text.find("%-", at)) != std::string::npos;) text[++at] = '_';

  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_1);
  tools.SetMessageConsumer([](auto, auto, const auto&, const char* message) { FAIL_CHECK(message); });
  std::vector<uint32_t> words;
  REQUIRE(tools.Assemble(text, &words));
  REQUIRE(tools.Validate(words));
  return words;
}

// The text with each {a|b|c} replaced by its first choice, and then with each other choice alone.
std::vector<std::string> variantsOf(const std::string& text) {
  const size_t open = text.find('{');
  if (open == std::string::npos) return {text};
  const size_t close = text.find('}', open);
  const std::vector<std::string> rests = variantsOf(text.substr(close + 1));
  std::vector<std::string> variants;
  for (size_t at = open, end = 0; at != close; at = end) {
    end = text.find_first_of("|}", at + 1);
    const std::string start = text.substr(0, open) + text.substr(at + 1, end - at - 1);
    for (const std::string& rest : std::span(rests).first(at == open ? rests.size() : 1)) {
      variants.push_back(start + rest);
    }
  }
  return variants;
}

void checkCase(const std::string& text) {
  const std::string title = text.substr(0, text.find('\n'));
  const std::string reason = title.substr(title.rfind(": ") + 2);
  const std::vector<std::string> variants = variantsOf(text.substr(title.size()));
  REQUIRE(variants.size() > 1);
  for (const std::string& variant : variants) {
    INFO(title << variant);
    const auto refusal = verify::verify(assemble(variant), {.robustResources = contains(variant, "\nrobust\n")});
    const std::string verdict = refusal ? refusal->message : "accepted";
    INFO(verdict);
    CHECK(contains(verdict, &variant == variants.data() ? "accepted" : reason));
  }
}

// What a term computes from the values of earlier ones. Where that is undefined, the verifier refuses the instruction.
uint64_t valueOf(const verify::Node& node, const std::vector<uint64_t>& values) {
  using verify::Op;
  const uint64_t a = values[indexOf(node.a)];
  const uint64_t b = values[indexOf(node.b)];
  const auto extend = [&](uint64_t bits) { return int64_t(bits << (64 - node.width)) >> (64 - node.width); };
  const auto whole = [&]() -> uint64_t {
    switch (node.op) {
      case Op::Add: return a + b;
      case Op::Subtract: return a - b;
      case Op::Multiply: return a * b;
      case Op::Divide: return b == 0 ? 0 : a / b;
      case Op::Remainder: return b == 0 ? 0 : a % b;
      case Op::SignedDivide: return b == 0 ? 0 : extend(a) / extend(b);
      case Op::SignedShift: return b == 0 ? 0 : extend(a) >> std::countr_zero(b);
      case Op::And: return a & b;
      case Op::Or: return a | b;
      case Op::Xor: return a ^ b;
      case Op::Min: return std::min(a, b);
      case Op::Max: return std::max(a, b);
      case Op::Less: return a < b;
      case Op::Equal: return a == b;
      case Op::Not: return ~a;
      case Op::Power: return uint64_t(1) << a;
      case Op::Select: return a != 0 ? b : values[indexOf(node.c)];
      default: return node.number;
    }
  };
  return whole() & verify::allBits(node.width);
}

// A loop over 16 bits, which is short enough to run.
struct SmallLoop {
  struct Operation {
    const char* name;
    int (*apply)(uint16_t, uint16_t);
  };
#define OPERATION(name, value)                                 \
  Operation {                                                  \
#name, [](uint16_t a, uint16_t b) -> int { return value; } \
  }
  static constexpr std::array kTests = {OPERATION(ULessThan, a < b),
                                        OPERATION(ULessThanEqual, a <= b),
                                        OPERATION(UGreaterThan, a > b),
                                        OPERATION(UGreaterThanEqual, a >= b),
                                        OPERATION(SLessThan, int16_t(a) < int16_t(b)),
                                        OPERATION(SLessThanEqual, int16_t(a) <= int16_t(b)),
                                        OPERATION(SGreaterThan, int16_t(a) > int16_t(b)),
                                        OPERATION(SGreaterThanEqual, int16_t(a) >= int16_t(b)),
                                        OPERATION(INotEqual, a != b),
                                        OPERATION(IEqual, a == b)};
  static constexpr std::array kSteps = {OPERATION(IAdd, a + b),
                                        OPERATION(ISub, a - b),
                                        OPERATION(IMul, int(uint32_t(a) * b)),
                                        OPERATION(UDiv, a / b),
                                        OPERATION(SDiv, int16_t(a) / int16_t(b)),
                                        OPERATION(ShiftLeftLogical, a << b),
                                        OPERATION(ShiftRightLogical, a >> b),
                                        OPERATION(ShiftRightArithmetic, int16_t(a) >> b)};
#undef OPERATION

  uint16_t first;
  Operation test;
  uint16_t bound;
  Operation step;
  uint16_t amount;
  bool testsNext;
  bool indexes;

  std::string assembly() const {
    return fmt::format(R"(
OpBranch %header
%header = OpLabel
%i = OpPhi %ushort %{}s %start %next %continue
%next = Op{} %ushort %i %{}s
%more = Op{} %bool {} %{}s
OpLoopMerge %end %continue None
OpBranchConditional %more %continue %end
%continue = OpLabel
{}
OpBranch %header
%end = OpLabel)",
                       first, step.name, amount, test.name, testsNext ? "%next" : "%i", bound,
                       indexes ? "%p = OpAccessChain %toPrivate %four %i" : "");
  }

  bool runsSafely() const {
    uint16_t i = first;
    for (int passes = 0; passes <= UINT16_MAX + 1; ++passes) {
      const auto next = uint16_t(step.apply(i, amount));
      if (test.apply(testsNext ? next : i, bound) == 0) return true;
      if (indexes && i >= 4) return false;
      i = next;
    }
    return false;
  }
};

}  // namespace

TEST_CASE("The verifier accepts safe modules, and refuses them after one unsafe change", "[verify]") {
  size_t cases = 0;
  for (const auto& entry : std::filesystem::directory_iterator(kFolder)) {
    if (entry.path().extension() != ".cases") continue;
    const std::string text = cli::readText(entry.path());
    for (size_t at = text.find("== "), end = 0; at != std::string::npos; at = end) {
      end = text.find("== ", at + 1);
      checkCase(text.substr(at, end - at));
      ++cases;
    }
  }
  CHECK(cases > 0);
}

TEST_CASE("Each random loop that the verifier accepts ends, and stays in range", "[verify]") {
  constexpr int kLoops = 1500;
  std::mt19937 random(1);
  const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
  const auto nearEdge = [&] { return uint16_t(pick(std::array{0, 0, 3, 0x8000}) + random() % 7 - 3); };
  int accepted = 0;
  for (int i = 0; i < kLoops; ++i) {
    const SmallLoop loop{nearEdge(), pick(SmallLoop::kTests), nearEdge(),       pick(SmallLoop::kSteps),
                         nearEdge(), random() % 2 == 0,       random() % 2 == 0};
    if (verify::verify(assemble(loop.assembly()))) continue;
    ++accepted;
    INFO(loop.assembly());
    CHECK(loop.runsSafely());
  }
  CHECK(accepted > kLoops / 4);
}

TEST_CASE("A refusal names the instruction", "[verify]") {
  const std::vector<uint32_t> words = assemble("%q = OpUDiv %uint %x %y");
  const auto refusal = verify::verify(words);
  REQUIRE(refusal);
  const size_t at = words.size() - 7;  // Five words of its own, an OpReturn and an OpFunctionEnd.
  CHECK(refusal->word == at);
  CHECK(refusal->message == fmt::format("%{} = OpUDiv at byte {:#x} may divide by zero", words[at + 2], at * 4));
}

TEST_CASE("The verifier refuses words that are not a module", "[verify]") {
  std::vector<uint32_t> words = assemble("");
  CHECK(!verify::verify(words));
  CHECK(verify::verify({}));
  CHECK(verify::verify(std::span(words).subspan(1)));
  CHECK(verify::verify(std::span(words).first(words.size() - 3)));
  words.push_back(0);
  CHECK(verify::verify(words));
}

TEST_CASE("The verifier's intervals hold every value that the assumptions allow", "[verify]") {
  using namespace verify;
  constexpr uint8_t kWidth = 4;
  constexpr uint64_t kValues = 1 << kWidth;
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    Terms terms;
    std::vector<Term> numbers = {terms.fresh(Op::Unknown, kWidth, 1), terms.fresh(Op::Unknown, kWidth, 2)};
    std::vector<Term> conditions = {terms.constant(1, round % 2)};
    const auto number = [&] {
      return random() % 3 == 0 ? terms.constant(kWidth, random()) : numbers[random() % numbers.size()];
    };
    const auto condition = [&] {
      const Term term = conditions[conditions.size() - 1 - random() % std::min<size_t>(conditions.size(), 4)];
      return random() % 2 == 0 ? term : terms.negation(term);
    };
    for (int i = 0; i < 4; ++i) {
      const auto op = Op(uint32_t(Op::Add) + random() % (uint32_t(Op::Less) - uint32_t(Op::Add)));
      numbers.push_back(terms.binary(op, number(), op == Op::SignedShift ? terms.power(kWidth, number()) : number()));
      numbers.push_back(terms.flipSign(number()));
      conditions.push_back(terms.binary(random() % 4 == 0 ? Op::Equal : Op::Less, number(), number()));
      if (random() % 2 == 0) conditions.push_back(terms.select(condition(), condition(), condition()));
      numbers.push_back(terms.select(condition(), number(), number()));
    }
    Facts facts(terms);
    const std::array assumed = {condition(), condition()};
    for (const Term each : assumed) facts.assume(each);
    std::vector<Interval> ranges(terms.size());
    for (size_t i = 1; i < ranges.size(); ++i) ranges[i] = facts.range(Term(i));

    bool sound = true;
    for (uint64_t inputs = 0; inputs < kValues * kValues; ++inputs) {
      std::vector<uint64_t> values = {0, inputs / kValues, inputs % kValues};
      while (values.size() < ranges.size()) values.push_back(valueOf(terms[Term(values.size())], values));
      if (values[indexOf(assumed[0])] == 0 || values[indexOf(assumed[1])] == 0) continue;
      sound &= !facts.unreachable();
      for (size_t i = 1; i < ranges.size(); ++i) sound &= ranges[i].contains({values[i], values[i]});
    }
    CAPTURE(round);
    CHECK(sound);
  }
}

}  // namespace shlc::test
