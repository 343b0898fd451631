// Runs the compute shaders in examples/, and compares each with the same thing worked out another way on the CPU.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>
#include <tuple>

#include "catch.h"
#include "cli/files.h"
#include "compile.h"
#include "gpu.h"

namespace shlc::test {
namespace {

// Returns what the shader left in the last resource.
template <class T>
std::vector<T> run(const std::string& file, const std::string& entryPoint, std::vector<Resource> resources,
                   std::array<uint32_t, 3> groups = {1, 1, 1}) {
  const auto words = compileOrThrow({file, cli::readText(SHLC_SOURCE_DIR "/examples/" + file)});
  Bindings bindings{std::move(resources)};
  for (uint32_t i = 0; i < bindings.resources.size(); ++i) bindings.resources[i].binding = i;
  dispatch({words, entryPoint}, bindings, groups);
  return fromBytes<T>(bindings.resources.back().data);
}

template <class T>
Resource buffer(const std::vector<T>& items, Kind kind = Kind::Buffer) {
  return {.kind = kind, .data = toBytes(items)};
}

Resource image(Kind kind, uint32_t width, uint32_t height, std::vector<float> texels = {}) {
  texels.resize(size_t(4) * width * height);
  return {.kind = kind, .data = toBytes(texels), .format = "rgba32f", .shape = {{width, height}}};
}

// Whole numbers below 100, the same on every run.
template <class T>
std::vector<T> scattered(size_t count) {
  std::minstd_rand random(count);
  std::vector<T> numbers(count);
  for (T& number : numbers) number = T(random() % 100);
  return numbers;
}

size_t countFarApart(const std::vector<float>& actual, const std::vector<double>& expected) {
  REQUIRE(actual.size() == expected.size());
  size_t count = 0;
  for (size_t i = 0; i < actual.size(); ++i) count += std::abs(actual[i] - expected[i]) < 2e-3 ? 0 : 1;
  return count;
}

struct Vector {
  float x, y, z;

  Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector operator-(Vector other) const { return *this + other * -1; }
  Vector operator*(Vector other) const { return {x * other.x, y * other.y, z * other.z}; }
  Vector operator*(float scale) const { return {x * scale, y * scale, z * scale}; }
  float dot(Vector other) const { return x * other.x + y * other.y + z * other.z; }
  Vector unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};

struct Sphere {
  Vector centre;
  float radius;
  Vector colour;
  float glow;
};

struct Node {
  Vector low;
  uint32_t first;
  Vector high;
  uint32_t count;
};

// A complete binary tree with a leaf for each sphere, whose number must be a power of two.
std::vector<Node> treeOver(const std::vector<Sphere>& spheres) {
  const auto leaves = uint32_t(spheres.size());
  std::vector<Node> nodes(2 * leaves - 1);
  for (uint32_t i = 0; i < leaves; ++i) {
    const Vector reach = Vector{1, 1, 1} * spheres[i].radius;
    nodes[leaves - 1 + i] = {spheres[i].centre - reach, i, spheres[i].centre + reach, 1};
  }
  for (uint32_t i = leaves - 1; i-- > 0;) {
    const Node& a = nodes[2 * i + 1];
    const Node& b = nodes[2 * i + 2];
    nodes[i] = {{std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)},
                2 * i + 1,
                {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)},
                0};
  }
  return nodes;
}

// The shader's generator, so that both follow the same paths.
float nextRandom(uint32_t& state) {
  state = state * 1664525 + 1013904223;
  return float((state ^ state >> 16) * 0x9E3779B1 >> 8) / 16777216;
}

// Tries every sphere, with no tree.
Vector radiance(const std::vector<Sphere>& spheres, Vector sky, Vector origin, Vector direction, uint32_t bounces,
                uint32_t& random) {
  const Sphere* hit = nullptr;
  float nearest = 1e30F;
  for (const Sphere& sphere : spheres) {
    const Vector toCentre = sphere.centre - origin;
    const float along = toCentre.dot(direction);
    const float distance = along - std::sqrt(sphere.radius * sphere.radius - toCentre.dot(toCentre) + along * along);
    if (distance >= 1e-3F && distance < nearest) std::tie(hit, nearest) = std::pair(&sphere, distance);
  }
  if (hit == nullptr) return sky;

  const float z = 2 * nextRandom(random) - 1;
  const float angle = 2 * std::numbers::pi_v<float> * nextRandom(random);
  const float ring = std::sqrt(1 - z * z);
  origin = origin + direction * nearest;
  direction = ((origin - hit->centre).unit() + Vector{ring * std::cos(angle), ring * std::sin(angle), z}).unit();
  const Vector incoming = bounces == 0 ? Vector{} : radiance(spheres, sky, origin, direction, bounces - 1, random);
  return hit->colour * incoming + hit->colour * hit->glow;
}

}  // namespace

TEST_CASE("The blur example blurs along each axis", "[examples]") {
  constexpr int kWidth = 70;
  constexpr int kHeight = 5;
  struct Settings {
    int x, y;
    float sigma;
  };
  const auto texels = scattered<float>(size_t(4) * kWidth * kHeight);
  for (const Settings settings : {Settings{1, 0, 1.5F}, Settings{0, 1, 3}}) {
    std::vector<double> expected;
    for (int i = 0; i < int(texels.size()); ++i) {
      double sum = 0;
      double total = 0;
      for (int offset = -4; offset <= 4; ++offset) {
        const int x = std::clamp(i / 4 % kWidth + offset * settings.x, 0, kWidth - 1);
        const int y = std::clamp(i / 4 / kWidth + offset * settings.y, 0, kHeight - 1);
        const double weight = std::exp(-offset * offset / (2.0 * settings.sigma * settings.sigma));
        sum += weight * texels[(y * kWidth + x) * 4 + i % 4];
        total += weight;
      }
      expected.push_back(sum / total);
    }
    const auto blurred =
        run<float>("blur.comp", "main",
                   {buffer<Settings>({settings}, Kind::ConstantBuffer), image(Kind::Texture, kWidth, kHeight, texels),
                    image(Kind::WritableTexture, kWidth, kHeight)},
                   {2, kWidth, 1});
    CHECK(countFarApart(blurred, expected) == 0);
  }
}

TEST_CASE("The scan example makes plain and segmented sums", "[examples]") {
  for (const size_t length : {1, 64, 201}) {
    auto counts = scattered<uint32_t>(length);
    const auto sums = run<uint32_t>("scan.shlsl", "sumCounts", {buffer(counts)});
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    CHECK(sums == counts);
  }

  struct Segment {
    float sum;
    uint32_t restarts;
  };
  std::vector<Segment> segments;
  for (const float value : scattered<float>(300)) segments.push_back({value, value < 3 ? 1U : 0U});
  const auto scanned = run<Segment>("scan.shlsl", "sumSegments", {buffer(segments)});
  float sum = 0;
  for (size_t i = 0; i < segments.size(); ++i) {
    sum = segments[i].sum + (segments[i].restarts != 0 ? 0 : sum);
    REQUIRE(scanned[i].sum == sum);
  }
}

TEST_CASE("The sort example sorts numbers and structs", "[examples]") {
  for (const size_t length : {1, 256, 777}) {
    auto keys = scattered<int>(length);
    const auto sorted = run<int>("sort.shlsl", "sortKeys", {buffer(keys)});
    std::sort(keys.begin(), keys.end());
    CHECK(sorted == keys);
  }

  struct Sprite {
    float depth;
    uint32_t id;
    bool operator==(const Sprite&) const = default;
  };
  std::vector<Sprite> sprites;
  for (const float depth : scattered<float>(300)) sprites.push_back({depth, uint32_t(sprites.size())});
  const auto sorted = run<Sprite>("sort.shlsl", "sortSprites", {buffer(sprites)});
  std::stable_sort(sprites.begin(), sprites.end(), [](Sprite a, Sprite b) { return a.depth > b.depth; });
  CHECK(sorted == sprites);
}

TEST_CASE("The dual number example agrees with finite differences", "[examples]") {
  const auto height = [](double x, double y) {
    const double radius = std::hypot(x, y, 0.5);
    return std::sin(3 * radius) / radius - 0.1 * x * y;
  };
  auto points = scattered<float>(200);
  for (float& coordinate : points) coordinate = coordinate / 20 - 2.5F;

  constexpr double kStep = 1e-6;
  std::vector<double> heights;
  std::vector<double> surface;
  for (size_t i = 0; i < points.size(); i += 2) {
    const double x = points[i];
    const double y = points[i + 1];
    const double alongX = (height(x + kStep, y) - height(x, y)) / kStep;
    const double alongY = (height(x, y + kStep) - height(x, y)) / kStep;
    const double length = std::hypot(alongX, alongY, 1.0);
    heights.insert(heights.end(), {0, 0, 0, height(x, y)});
    surface.insert(surface.end(), {-alongX / length, -alongY / length, 1 / length, height(x, y)});
  }
  const std::vector resources{buffer(points), buffer(std::vector<float>(surface.size()))};
  CHECK(countFarApart(run<float>("dual.shlsl", "heights", resources, {2, 1, 1}), heights) == 0);
  CHECK(countFarApart(run<float>("dual.shlsl", "normalsAndHeights", resources, {2, 1, 1}), surface) == 0);
}

TEST_CASE("The path tracer example draws what a tracer with no tree does", "[examples]") {
  constexpr uint32_t kSize = 24;
  struct Settings {
    Vector sky;
    uint32_t samples, bounces;
  };
  const Settings settings{{0.5F, 0.7F, 1}, 2, 3};
  std::vector<Sphere> spheres;
  for (const float y : {-1.5F, -0.5F, 0.5F, 1.5F}) {
    for (const float x : {-1.5F, -0.5F, 0.5F, 1.5F}) {
      spheres.push_back({{x, y, 4 + x * y / 2}, 0.6F, {0.5F + x / 4, 0.5F + y / 4, 0.8F}, x == y ? 2.0F : 0});
    }
  }

  std::vector<double> expected;
  for (uint32_t y = 0; y < kSize; ++y) {
    for (uint32_t x = 0; x < kSize; ++x) {
      uint32_t random = y * kSize + x;
      Vector mean{};
      for (uint32_t i = 0; i < settings.samples; ++i) {
        const Vector direction{(float(x) + nextRandom(random)) / kSize - 0.5F,
                               0.5F - (float(y) + nextRandom(random)) / kSize, 1};
        const Vector light = radiance(spheres, settings.sky, {}, direction.unit(), settings.bounces, random);
        mean = mean + light * (1 / float(settings.samples));
      }
      expected.insert(expected.end(), {mean.x, mean.y, mean.z, 1});
    }
  }
  const auto picture = run<float>("path_tracer.shlsl", "main",
                                  {buffer<Settings>({settings}, Kind::ConstantBuffer), buffer(treeOver(spheres)),
                                   buffer(spheres), image(Kind::WritableTexture, kSize, kSize)},
                                  {kSize / 8, kSize / 8, 1});
  // Rounding may send a ray that grazes a sphere either way.
  CHECK(countFarApart(picture, expected) <= expected.size() / 200);
}

}  // namespace shlc::test
