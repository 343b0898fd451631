// Types and functions as diagnostics spell them.
#include <fmt/core.h>

#include <utility>

#include "sema/program.h"

namespace shlc::sema {
namespace {

constexpr size_t kLongest = 200;  // A type's spelling can grow exponentially with its depth.

constexpr InlineText<11> kScalarNames[] = {
    "bool",    "int16_t",  "uint16_t",  "min16int",   "min16uint", "int",   "uint",
    "int64_t", "uint64_t", "float16_t", "min16float", "half",      "float", "double",
};
constexpr InlineText<11> kSpaceNames[] = {"thread", "groupshared", "device", "constant"};

class TypeWriter {
 public:
  explicit TypeWriter(const Program& program) : program_(program), types_(program.types) {}

  std::string spell(TypeId type) {
    write(type);
    return text_.size() > kLongest ? text_.substr(0, kLongest) + "..." : text_;
  }

 private:
  void write(TypeId id) {
    if (text_.size() > kLongest) return;
    const Type& type = types_[id];
    switch (type.kind) {
      case TypeKind::Special: text_ += id == TypeId::Void ? "void" : id == TypeId::Null ? "null" : "?"; break;
      case TypeKind::Numeric: writeNumeric(numericOf(id)); break;
      case TypeKind::Enum: writeName(program_.enums[EnumId(type.id)].syntax); break;
      case TypeKind::Array: writeArray(id); break;
      case TypeKind::Pointer:
      case TypeKind::ArrayRef: writeReference(id); break;
      case TypeKind::Resource:
        if (type.isOrdered()) text_ += kOrderedPrefix;
        text_ += infoOf(type.resource()).name.view().substr(type.isOrdered() ? 2 : 0);
        writeArguments(type.first);
        break;
      case TypeKind::Struct:
        writeName(program_.structs[StructId(type.id)].syntax);
        writeArguments(type.first);
        break;
      case TypeKind::Parameter:
        text_ += program_.syntax.names[program_.genericParameters[GenericParameterId(type.id)].name];
        break;
      case TypeKind::Shape:
        text_ += types_[type.second].second == TypeId::None ? "vector<" : "matrix<";
        write(type.first);
        text_ += ", ";
        write(type.second);
        text_ += '>';
        break;
      case TypeKind::Constant:
        if (type.id != 0) write(TypeId(type.id));
        text_ +=
            type.id != 0 ? fmt::format("({})", int64_t(types_.value(id))) : std::to_string(int64_t(types_.value(id)));
        break;
      case TypeKind::List:
        write(type.first);
        if (type.second == TypeId::None) break;
        text_ += ", ";
        write(type.second);
        break;
    }
  }

  void writeNumeric(Numeric numeric) {
    text_ += kScalarNames[size_t(numeric.scalar)].view();
    if (numeric.isMatrix()) text_ += fmt::format("{}x", numeric.rows);
    if (!numeric.isScalar()) text_ += std::to_string(numeric.columns);
  }

  void writeName(SyntaxId declaration) {
    const bool unnamed = program_.syntax[declaration].modifiers.has(Modifier::Unnamed);
    text_ += unnamed ? "(unnamed)" : program_.syntax.text(declaration);
  }

  void writeArguments(TypeId arguments) {
    if (arguments == TypeId::None) return;
    text_ += '<';
    write(arguments);
    text_ += '>';
  }

  void writeArray(TypeId array) {
    write(types_.innermostElement(array));
    for (; types_.kind(array) == TypeKind::Array; array = types_[array].first) {
      text_ += '[';
      if (types_[array].second != TypeId::None) write(types_[array].second);
      text_ += ']';
    }
  }

  void writeReference(TypeId reference) {
    SmallVector<Type> levels;
    bool oneSpace = true;
    for (; types_[reference].isPointerOrArrayRef(); reference = types_[reference].first) {
      levels.push(types_[reference]);
      oneSpace = oneSpace && levels.back().space() == levels[0].space();
    }
    for (size_t i = 0; i < (oneSpace ? 1 : levels.size()); ++i) (text_ += kSpaceNames[levels[i].id].view()) += ' ';
    write(reference);
    for (size_t i = levels.size(); i > 0; --i) text_ += levels[i - 1].kind == TypeKind::Pointer ? "*" : "[]";
  }

  const Program& program_;
  const Types& types_;
  std::string text_;
};

// As it is declared: `T : Numeric` or `uint n`.
std::string describeParameter(const Program& program, TypeId type) {
  const GenericParameter& parameter = program.genericParameters[GenericParameterId(program.types[type].id)];
  std::string text = program.describe(type);
  if (parameter.valueType != TypeId::None) return program.describe(parameter.valueType) + " " + text;
  const char* separator = " : ";
  for (const ProtocolId protocol : program.protocolLists[parameter.protocols]) {
    text += std::exchange(separator, " & ") + program.describe(program.protocols[protocol].name);
  }
  return text;
}

}  // namespace

std::string Program::describe(TypeId type) const { return TypeWriter(*this).spell(type); }

std::string Program::describe(Key key) const {
  switch (key.form()) {
    case FunctionForm::Operator: return fmt::format("operator{}", spelling(key.token()));
    case FunctionForm::Cast: return "operator";
    case FunctionForm::Invoke: return "operator()";
    case FunctionForm::Getter: return "operator." + describe(key.name());
    case FunctionForm::Setter: return "operator." + describe(key.name()) + "=";
    case FunctionForm::Ander: return "operator&." + describe(key.name());
    case FunctionForm::IndexGetter: return "operator[]";
    case FunctionForm::IndexSetter: return "operator[]=";
    case FunctionForm::IndexAnder: return "operator&[]";
    default: return describe(key.name());
  }
}

std::string Program::describe(FunctionId id) const {
  const Function& function = functions[id];
  const bool isCast = function.key.form() == FunctionForm::Cast;
  const TypeId owner = scopes[function.home].structure;
  std::string text = isCast ? "" : describe(function.result) + " ";
  if (owner != TypeId::None) text += describe(function.self != TypeId::None ? function.self : owner) + "::";
  text += isCast ? "operator " + describe(function.result) : describe(function.key);
  const TypeList generics = types.items(function.origin != FunctionId::None ? function.arguments : function.generics);
  // A method's first generic parameters are its struct's.
  const size_t inherited = types.items(scopes[function.home].generics).size();
  if (generics.size() > inherited && !function.isRequirement && !isCast) {
    for (size_t i = inherited; i < generics.size(); ++i) {
      text += i == inherited ? "<" : ", ";
      text += function.origin != FunctionId::None ? describe(generics[i]) : describeParameter(*this, generics[i]);
    }
    text += '>';
  }
  const char* separator = "";
  text += '(';
  for (const Parameter& parameter : parameters[function.parameters]) {
    text += std::exchange(separator, ", ");
    if (parameter.modifiers.has(Modifier::Out)) text += parameter.modifiers.has(Modifier::In) ? "inout " : "out ";
    text += describe(parameter.type);
  }
  return text + ')';
}

}  // namespace shlc::sema
