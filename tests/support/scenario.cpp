#include "scenario.h"

#include <fmt/core.h>

#include <regex>
#include <stdexcept>

#include "text.h"

namespace shlc::test {
namespace {

// Fills a resource that is given only its expected values, so that a missing write does not pass for a zero.
constexpr std::byte kUnwritten{0xCD};

// `KEYWORD WORDS... : GIVEN -> EXPECTED`
struct Directive {
  std::string head;
  std::string keyword;
  std::vector<std::string> words;
  Numbers given;
  Numbers expected;
};

Directive parseDirective(std::string_view line) {
  Directive directive;
  if (const size_t arrow = line.find("->"); arrow != std::string_view::npos) {
    directive.expected = parseNumbers(line.substr(arrow + 2));
    line = line.substr(0, arrow);
  }
  if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
    directive.given = parseNumbers(line.substr(colon + 1));
    line = line.substr(0, colon);
  }
  directive.head = line;
  directive.words = split(line);
  directive.keyword = directive.words.at(0);
  directive.words.erase(directive.words.begin());
  return directive;
}

uint32_t toCount(const std::string& digits) { return uint32_t(std::stoul(digits)); }

std::vector<uint32_t> toExtents(const std::string& word) {
  std::vector<uint32_t> extents;
  for (const std::string& extent : split(word, "x")) extents.push_back(toCount(extent));
  return extents;
}

// The text after `name=`, if that is how `word` starts.
std::optional<std::string> setting(const std::string& word, const std::string& name) {
  return word.starts_with(name + '=') ? std::optional(word.substr(name.size() + 1)) : std::nullopt;
}

[[noreturn]] void refuse(const std::string& word) { throw std::runtime_error(fmt::format("unexpected '{}'", word)); }

void applyResourceWord(const std::string& word, Resource& resource) {
  if (word == "cube") {
    resource.shape.cube = true;
  } else if (word == "linear") {
    resource.sampling.linear = true;
  } else if (word == "repeat") {
    resource.sampling.repeat = true;
  } else if (word == "compare") {
    resource.sampling.compare = true;
  } else if (const auto layers = setting(word, "layers")) {
    resource.shape.layers = toCount(*layers);
  } else if (const auto levels = setting(word, "levels")) {
    resource.shape.levels = toCount(*levels);
  } else if (word[0] >= '1' && word[0] <= '9') {
    resource.shape.size = toExtents(word);
  } else if (resource.format.empty() && resource.kind != Kind::Sampler) {
    resource.format = word;
  } else {
    refuse(word);
  }
}

void addResource(Kind kind, const Directive& directive, Scenario& scenario) {
  static const std::regex place(R"((?:(\d+)\.)?(\d+)(?:\[(\d+)\])?)");
  std::smatch parts;
  if (!std::regex_match(directive.words.at(0), parts, place)) refuse(directive.words[0]);
  const auto part = [&](size_t index) { return parts[index].matched ? toCount(parts[index]) : 0; };

  Resource resource{kind, part(1), part(2), part(3), pack(directive.given)};
  if (resource.data.empty()) resource.data.assign(pack(directive.expected).size(), kUnwritten);
  for (const std::string& word : std::span(directive.words).subspan(1)) applyResourceWord(word, resource);
  if (!directive.expected.empty()) {
    scenario.expectations.push_back({directive.head, scenario.bindings.resources.size(), directive.expected});
  }
  scenario.bindings.resources.push_back(std::move(resource));
}

void addDrawing(const Directive& directive, Scenario& scenario) {
  scenario.draws = true;
  const std::vector<uint32_t> size = toExtents(directive.words.at(0));
  scenario.drawing.width = size.at(0);
  scenario.drawing.height = size.at(1);
  for (const std::string& word : std::span(directive.words).subspan(1)) {
    if (const auto name = setting(word, "vertex")) {
      scenario.vertexEntryPoint = *name;
    } else if (const auto vertices = setting(word, "vertices")) {
      scenario.drawing.vertices = toCount(*vertices);
    } else if (const auto instances = setting(word, "instances")) {
      scenario.drawing.instances = toCount(*instances);
    } else {
      refuse(word);
    }
  }
  if (!directive.expected.empty()) scenario.expectations.push_back({directive.head, std::nullopt, directive.expected});
}

void applyDirective(const Directive& directive, Scenario& scenario) {
  static const std::map<std::string, Kind> kinds = {
      {"cbuffer", Kind::ConstantBuffer},  {"buffer", Kind::Buffer},   {"texels", Kind::Texels},
      {"rwtexels", Kind::WritableTexels}, {"texture", Kind::Texture}, {"rwtexture", Kind::WritableTexture},
      {"sampler", Kind::Sampler}};
  const auto& [head, keyword, words, given, expected] = directive;
  if (kinds.contains(keyword)) {
    addResource(kinds.at(keyword), directive, scenario);
  } else if (keyword == "draw") {
    addDrawing(directive, scenario);
  } else if (!expected.empty()) {
    refuse("->");
  } else if (keyword == "dispatch") {
    const std::vector<uint32_t> groups = toExtents(words.at(0));
    for (size_t axis = 0; axis < groups.size(); ++axis) scenario.groups.at(axis) = groups[axis];
  } else if (keyword == "push") {
    scenario.bindings.pushConstants = pack(given);
  } else if (keyword == "spec") {
    scenario.bindings.specConstants[toCount(words.at(0))] = pack(given);
  } else if (keyword == "attribute") {
    scenario.drawing.attributes.push_back({toCount(words.at(0)), words.at(1), pack(given)});
  } else {
    refuse(keyword);
  }
}

}  // namespace

Scenario parseScenario(std::string_view source) {
  std::vector<std::string> directives;
  std::string putValues;
  for (const std::string_view line : lines(source)) {
    const size_t marker = line.find("//>");
    if (marker == std::string_view::npos) continue;
    std::string_view text = line.substr(marker + 3);
    text = text.substr(0, text.find('#'));
    if (marker == 0 && (directives.empty() || !text.starts_with("  "))) directives.emplace_back();
    (marker == 0 ? directives.back() : putValues) += text;
  }
  if (!putValues.empty()) {
    // What run/put.hlsli declares. The last word must stay unwritten.
    directives.push_back("buffer 100 ->" + putValues + " 0xCDCDCDCD");
    directives.emplace_back("cbuffer 101: 1");
  }
  Scenario scenario;
  for (const std::string& directive : directives) {
    try {
      applyDirective(parseDirective(directive), scenario);
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("in //>{}: {}", directive, error.what()));
    }
  }
  return scenario;
}

}  // namespace shlc::test
