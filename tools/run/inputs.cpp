#include "inputs.h"

#include <algorithm>
#include <optional>
#include <span>
#include <sstream>

#include "cli/failure.h"
#include "picture.h"
#include "values.h"

namespace shlc::run {
namespace {

using cli::Failure;
using test::Bytes;
using test::Kind;

constexpr size_t kMostBufferBytes = size_t(128) << 20;  // The least that Vulkan lets a device allow.

const shlc_member* runTimeArray(const shlc_type& block) {
  const shlc_member* last = block.member_count != 0 ? &block.members[block.member_count - 1] : nullptr;
  return last != nullptr && last->type->kind == SHLC_TYPE_ARRAY && last->type->length == 0 ? last : nullptr;
}

template <class T>
std::optional<T> take(std::map<std::string, T>& settings, const std::string& name) {
  auto setting = settings.extract(name);
  return setting ? std::optional(std::move(setting.mapped())) : std::nullopt;
}

class Preparer {
 public:
  explicit Preparer(Inputs inputs) : inputs_(std::move(inputs)) {}

  Prepared prepare(const shlc_entry_point& entry) {
    Prepared prepared;
    test::Bindings& bindings = prepared.bindings;
    for (const shlc_binding& binding : std::span(entry.bindings, entry.binding_count)) {
      if (!binding.used) continue;
      bindings.resources.push_back(resource(binding));
      prepared.described.push_back(&binding);
    }
    if (entry.push_constants != nullptr) {
      bindings.pushConstants = block(entry.push_constants->name, *entry.push_constants, entry.push_constant_size);
    }
    for (const shlc_spec_constant& constant : std::span(entry.spec_constants, entry.spec_constant_count)) {
      if (const auto text = take(inputs_.values, constant.name)) {
        store(*text, {constant.scalar, 0}, bindings.specConstants[constant.id]);
      }
    }
    if (!inputs_.values.empty()) throw Failure("the shader uses nothing named '{}'", inputs_.values.begin()->first);
    if (!inputs_.lengths.empty()) throw Failure("the shader uses no buffer named '{}'", inputs_.lengths.begin()->first);
    return prepared;
  }

 private:
  test::Resource resource(const shlc_binding& binding) {
    test::Resource made{.set = binding.set, .binding = binding.binding};
    if (binding.array_size != 0) {
      throw Failure("'{}' is an array of resources, which shlc-run cannot bind", binding.name);
    }
    if (binding.type != nullptr) {
      made.kind = binding.kind == SHLC_RESOURCE_UNIFORM_BUFFER ? Kind::ConstantBuffer : Kind::Buffer;
      made.data = block(binding.name, *binding.type, binding.minimum_size);
    } else if (binding.kind == SHLC_RESOURCE_SAMPLER) {
      made.kind = Kind::Sampler;
      made.sampling.linear = true;
    } else {
      makeTexture(binding, made);
    }
    return made;
  }

  void makeTexture(const shlc_binding& binding, test::Resource& made) {
    const bool holdsColors =
        binding.sample_type == SHLC_SAMPLE_FLOAT || binding.sample_type == SHLC_SAMPLE_UNFILTERABLE_FLOAT;
    const bool isPlain = binding.dimension == SHLC_DIMENSION_2D && holdsColors && !binding.multisampled;
    const std::string format = binding.format;
    if (isPlain && binding.kind == SHLC_RESOURCE_TEXTURE) {
      const std::optional<std::string> path = take(inputs_.values, binding.name);
      if (!path) throw Failure("the texture '{0}' needs a picture: --set {0}=FILE.png", binding.name);
      Picture picture = readPng(*path);
      made.kind = Kind::Texture;
      made.format = "rgba8";
      made.shape.size = {picture.width, picture.height};
      made.data = std::move(picture.rgba8);
    } else if (isPlain && (format == "rgba8" || format == "rgba32f")) {
      made.kind = Kind::WritableTexture;
      made.format = format;
      made.shape.size = {inputs_.width, inputs_.height};
      made.data.resize(size_t(format == "rgba8" ? 4 : 16) * inputs_.width * inputs_.height);
    } else {
      throw Failure("shlc-run cannot bind '{}': it has buffers, samplers and 2D textures of four floats", binding.name);
    }
  }

  std::vector<std::string> takeNumbers(const std::string& name) {
    std::istringstream text(take(inputs_.values, name).value_or(""));
    std::vector<std::string> numbers;
    for (std::string number; std::getline(text, number, ',');) numbers.push_back(number);
    return numbers;
  }

  Bytes block(const std::string& name, const shlc_type& type, size_t size) {
    const std::vector<std::string> whole = takeNumbers(name);
    uint32_t length = 0;
    if (const shlc_member* array = runTimeArray(type)) {
      const size_t each = std::max<size_t>(slotsOf(*array, 1).size(), 1);
      const auto given = uint32_t((whole.size() + each - 1) / each);
      length = take(inputs_.lengths, name).value_or(given != 0 ? given : inputs_.defaultLength);
      size = array->offset + size_t(length) * array->type->stride;
      if (length == 0 || size > kMostBufferBytes) throw Failure("'{}' cannot have {} elements", name, length);
    }
    Bytes bytes(size);
    if (!whole.empty()) fill(name, whole, slotsOf({.type = &type}, length), bytes);
    for (const shlc_member& member : std::span(type.members, type.member_count)) {
      for (const std::string& spelling : {std::string(member.name), name + '.' + member.name}) {
        if (inputs_.values.contains(spelling)) fill(spelling, takeNumbers(spelling), slotsOf(member, length), bytes);
      }
    }
    return bytes;
  }

  static void fill(const std::string& name, std::span<const std::string> numbers, std::span<const Slot> slots,
                   Bytes& bytes) {
    if (numbers.size() > slots.size()) throw Failure("'{}' holds only {} numbers", name, slots.size());
    for (size_t i = 0; i < numbers.size(); ++i) store(numbers[i], slots[i], bytes);
  }

  Inputs inputs_;  // Each setting is removed as it is used.
};

}  // namespace

Prepared prepare(const shlc_entry_point& entry, Inputs inputs) { return Preparer(std::move(inputs)).prepare(entry); }

uint32_t lengthOf(const shlc_type& block, size_t bytes) {
  const shlc_member* array = runTimeArray(block);
  return array != nullptr ? uint32_t((bytes - array->offset) / array->type->stride) : 0;
}

}  // namespace shlc::run
