#include "ir/print.h"

#include <fmt/format.h>

#include <bit>
#include <unordered_map>

#include "ir/queries.h"
#include "ir/spellings.h"

namespace shlc::ir {
namespace {

template <class Enum>
std::string_view spell(std::span<const Spelling> spellings, Enum enumerator) {
  return spellings[size_t(enumerator)].view();
}

// Each flag in the set, after a space.
std::string spellFlags(std::span<const Spelling> spellings, uint64_t bits) {
  std::string text;
  for (size_t i = 0; i < spellings.size(); ++i) {
    if ((bits >> i & 1) != 0) text.append(" ").append(spellings[i].view());
  }
  return text;
}

std::string spellScalar(Scalar scalar, uint64_t bits) {
  if (scalar == Scalar::Bool) return bits != 0 ? "true" : "false";
  const uint32_t width = bitWidth(scalar);
  const std::string_view widthSuffix = width == 16 ? "s" : width == 64 ? "l" : "";
  if (isSigned(scalar)) return fmt::format("{}{}", int64_t(bits), widthSuffix);
  if (isUnsigned(scalar)) return fmt::format("{}u{}", bits, widthSuffix);
  const auto number = std::bit_cast<double>(bits);
  std::string text = width == 64 ? fmt::format("{}", number) : fmt::format("{}", float(number));
  if (text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
  return text.append(width == 16 ? "h" : widthSuffix);
}

class Printer {
 public:
  Printer(const Module& module, const Names& names)
      : module_(module),
        names_(names),
        numbers_(module.insts.size()),
        structNames_(module.types.size()),
        globalNames_(module.globals.size()),
        functionNames_(module.functions.size()),
        specNames_(module.specConstants.size()) {
    for (uint32_t i = 0; i < module.functions.size(); ++i) {
      const Function& function = module.functions[FunctionId(i)];
      if (!function.body.empty()) functionNames_[i] = claimName("", function.name, "function");
    }
  }

  std::string printModule() {
    for (const EntryPoint& entry : module_.entryPoints) printEntryPoint(entry);
    for (uint32_t i = 0; i < module_.functions.size(); ++i) {
      if (!module_.functions[FunctionId(i)].body.empty()) printFunction(FunctionId(i));
    }
    return structs_ + globals_ + code_;
  }

  void number(FunctionId function) {
    uint32_t values = 0;
    uint32_t blocks = 0;
    for (const Value value : bodyOf(module_, function)) {
      const Inst& inst = module_[value];
      if (inst.op == Op::Label) {
        numbers_[indexOf(value)] = ++blocks;
      } else if (inst.type != TypeId::Void) {
        numbers_[indexOf(value)] = ++values;
      }
    }
  }

  std::string instruction(Value value) {
    const Inst& inst = module_[value];
    if (inst.op == Op::Label) return operand(value) + ":";
    std::string text = inst.type == TypeId::Void ? "" : typed(value) + " = ";
    text += spell(kOpSpellings, inst.op);
    if (!inst.operands.empty()) text += " " + list(module_.operands(value));
    const std::string details = immediate(inst) + spellFlags(kInstFlagSpellings, inst.flags.bits());
    return details.empty() ? text : text + " #" + details;
  }

 private:
  // Names are told apart by a number after the second and later uses.
  std::string claimName(std::string_view sigil, NameId name, std::string_view fallback) {
    const std::string text = fmt::format("{}{}", sigil, name == NameId::None ? fallback : names_[name]);
    const uint32_t uses = ++nameUses_[text];
    return uses == 1 ? text : fmt::format("{}'{}", text, uses);
  }

  void printEntryPoint(const EntryPoint& entry) {
    code_ += fmt::format("entry {} \"{}\" = {}", spell(kStageSpellings, entry.stage), names_[entry.name],
                         functionNames_[indexOf(entry.function)]);
    const auto [x, y, z] = entry.groupSize;
    if (entry.stage == Stage::Compute) code_ += fmt::format(" group_size({}, {}, {})", x, y, z);
    code_ += spellFlags(kModeSpellings, entry.modes.bits()) + "\n";
  }

  void printFunction(FunctionId function) {
    number(function);
    const auto parameters = parametersOf(module_, function);
    code_ += "\nfunction " + functionNames_[indexOf(function)] + "(";
    for (const Value parameter : parameters) code_ += (parameter == parameters[0] ? "" : ", ") + typed(parameter);
    const TypeId result = module_.functions[function].result;
    code_ += result == TypeId::Void ? ")\n" : "): " + type(result) + "\n";

    std::vector<Value> merges;
    for (const Value value : bodyOf(module_, function).subspan(parameters.size())) {
      const Op op = module_[value].op;
      if (!merges.empty() && merges.back() == value) merges.pop_back();
      code_.append(2 * (std::min(merges.size(), kMostIndents) + (op == Op::Label ? 0 : 1)), ' ');
      code_ += instruction(value) + "\n";
      if (opensConstruct(op)) merges.push_back(mergeOf(module_, value));
    }
  }

  std::string immediate(const Inst& inst) const {
    switch (inst.op) {
      case Op::Extract:
      case Op::Insert: return fmt::format(" {}", inst.immediate);
      case Op::Call: return " " + (inst.immediate < functionNames_.size() ? functionNames_[inst.immediate] : "?");
      case Op::Atomic: return fmt::format(" {}", spell(kAtomicSpellings, inst.immediate));
      case Op::Barrier: return spellFlags(kBarrierSpellings, inst.immediate);
      case Op::Sample:
      case Op::Gather: return spellFlags(kSampleExtraSpellings, inst.immediate);
      case Op::If:
      case Op::Loop:
      case Op::Switch: return inst.immediate == 0 ? "" : fmt::format(" {}", spell(kHintSpellings, inst.immediate));
      case Op::Shuffle: {
        std::string text;
        for (uint32_t i = 0; i < sizeOf(inst.type); ++i) text += fmt::format(" {}", inst.immediate >> (8 * i) & 0xff);
        return text;
      }
      default: return "";
    }
  }

  std::string typed(Value value) {
    return fmt::format("%{}: {}", numbers_[indexOf(value)], type(module_.typeOf(value)));
  }

  std::string list(std::span<const Value> values) {
    std::string text;
    for (const Value value : values) text.append(text.empty() ? "" : ", ").append(operand(value));
    return text;
  }

  std::string operand(Value value) {
    if (value == Value::None) return "none";
    const Inst& inst = module_[value];
    switch (inst.op) {
      case Op::Constant: return spellScalar(scalarOf(inst.type), inst.immediate);
      case Op::Zero: return type(inst.type) + "()";
      case Op::Composite: return composite(value);
      case Op::SpecConstant: return specConstant(value);
      case Op::Global: return global(GlobalId(inst.immediate));
      case Op::Label: return fmt::format("b{}", numbers_[indexOf(value)]);
      default: return fmt::format("%{}", numbers_[indexOf(value)]);
    }
  }

  // An array or struct is listed once, since it may be large and its parts shared.
  std::string composite(Value value) {
    const TypeKind kind = module_.types[module_.typeOf(value)].kind;
    uint32_t& number = numbers_[indexOf(value)];
    if (number == 0) {
      std::string text = type(module_.typeOf(value));
      text += "(" + list(module_.operands(value)) + ")";
      if (kind == TypeKind::Vector || kind == TypeKind::Matrix) return text;
      number = ++constantCount_;
      globals_ += fmt::format("constant ${} = {}\n", number, text);
    }
    return fmt::format("${}", number);
  }

  std::string specConstant(Value value) {
    const size_t index = module_[value].immediate;
    std::string& name = specNames_[index];
    if (!name.empty()) return name;
    name = claimName("$", module_.specConstants[index].name, "spec");
    globals_ += fmt::format("constant {} = {} id({})\n", name, operand(module_.operand(value, 0)),
                            module_.specConstants[index].id);
    return name;
  }

  std::string global(GlobalId id) {
    std::string& name = globalNames_[indexOf(id)];
    if (!name.empty()) return name;
    const Global& info = module_.globals[id];
    name = claimName("@", info.name, "global");
    std::string text = fmt::format("{} {}: {}", spell(kStorageSpellings, info.storage), name, type(info.type));
    if (info.initializer != Value::None) text += " = " + operand(info.initializer);
    if (hasBinding(info.storage)) {
      text += fmt::format(" set({}) binding({})", info.set, info.binding);
      if (info.attachment != 0) text += fmt::format(" attachment({})", info.attachment);
    } else if (info.builtIn != BuiltIn::None) {
      text += fmt::format(" builtin({})", spell(kBuiltInSpellings, info.builtIn));
    } else if (info.storage == Storage::Input || info.storage == Storage::Output) {
      text += fmt::format(" location({})", info.location);
      if (info.component != 0) text += fmt::format(" component({})", info.component);
      if (info.blendIndex != 0) text += fmt::format(" blend_index({})", info.blendIndex);
    }
    globals_ += text + spellFlags(kGlobalFlagSpellings, info.flags.bits()) + "\n";
    return name;
  }

  std::string type(TypeId id) {
    const Type& info = module_.types[id];
    switch (info.kind) {
      case TypeKind::Void: return "void";
      case TypeKind::Scalar: return std::string(spell(kScalarSpellings, scalarOf(id)));
      case TypeKind::Vector: return fmt::format("{}{}", type(info.element), info.count);
      case TypeKind::Matrix:
        return fmt::format("{}{}x{}", spell(kScalarSpellings, scalarOf(info.element)), info.count,
                           sizeOf(info.element));
      case TypeKind::Array:
        return fmt::format("[{}{}{}]", info.count == 0 ? "" : fmt::format("{} x ", info.count), type(info.element),
                           info.stride == 0 ? "" : fmt::format(" stride({})", info.stride));
      case TypeKind::Image: return imageType(info);
      case TypeKind::Sampler: return "sampler";
      case TypeKind::Struct:
      case TypeKind::Block: break;
    }
    return structType(id);
  }

  std::string imageType(const Type& info) {
    const Image& image = info.image;
    std::string text = fmt::format("image<{} {}", spell(kDimensionSpellings, image.dimension), type(info.element));
    if (image.arrayed) text += " arrayed";
    if (image.multisampled) text += " multisampled";
    if (image.writable) text += " writable";
    if (image.format != ImageFormat::Unknown) text.append(" ").append(spell(kFormatSpellings, image.format));
    return text + ">";
  }

  std::string structType(TypeId id) {
    std::string& name = structNames_[indexOf(id)];
    if (!name.empty()) return name;
    const Type& info = module_.types[id];
    name = claimName("", info.name, "Unnamed");
    std::string text = fmt::format("{} {}\n", info.kind == TypeKind::Block ? "block" : "struct", name);
    for (const Member& member : module_.types.members(id)) {
      text += fmt::format("  {}: {}", member.name == NameId::None ? "_" : names_[member.name], type(member.type));
      if (member.offset != kNoOffset) text += fmt::format(" offset({})", member.offset);
      if (member.matrixStride != 0) {
        text += fmt::format(" {}({})", member.vectorsContiguous ? "row_stride" : "column_stride", member.matrixStride);
      }
      text += "\n";
    }
    structs_ += text;
    return name;
  }

  static constexpr size_t kMostIndents = 32;

  const Module& module_;
  const Names& names_;
  std::vector<uint32_t> numbers_;
  std::vector<std::string> structNames_, globalNames_, functionNames_, specNames_;
  std::unordered_map<std::string, uint32_t> nameUses_;
  uint32_t constantCount_ = 0;
  std::string structs_, globals_, code_;
};

}  // namespace

std::string print(const Module& module, const Names& names) { return Printer(module, names).printModule(); }

std::string printInstruction(const Module& module, const Names& names, FunctionId function, Value value) {
  Printer printer(module, names);
  printer.number(function);
  return printer.instruction(value);
}

}  // namespace shlc::ir
