// From the syntax of a type to the type.
#include "sema/checker.h"

namespace shlc::sema {
namespace {

// The modifiers that a typedef or a generic argument passes on.
constexpr Modifiers kCarried{Modifier::Const, Modifier::RowMajor, Modifier::ColumnMajor, Modifier::Precise};

Scalar scalarFor(NumericName::Base base) {
  using Base = NumericName::Base;
  switch (base) {
    case Base::Bool: return Scalar::Bool;
    case Base::Int: return Scalar::Int;
    case Base::Uint: return Scalar::Uint;
    case Base::Float: return Scalar::Float;
    case Base::Double: return Scalar::Double;
    case Base::Int16: return Scalar::Int16;
    case Base::Uint16: return Scalar::Uint16;
    case Base::Float16: return Scalar::Float16;
    case Base::Int64: return Scalar::Int64;
    case Base::Uint64: return Scalar::Uint64;
    case Base::Half: return Scalar::Half;
    case Base::Min16Float: return Scalar::Min16Float;
    case Base::Min16Int: return Scalar::Min16Int;
    case Base::Min16Uint: return Scalar::Min16Uint;
  }
  return Scalar::Bool;
}

Scalar withNative16Bits(Scalar scalar) {
  switch (scalar) {
    case Scalar::Half:
    case Scalar::Min16Float: return Scalar::Float16;
    case Scalar::Min16Int: return Scalar::Int16;
    case Scalar::Min16Uint: return Scalar::Uint16;
    default: return scalar;
  }
}

WrittenType modified(WrittenType written, Modifiers modifiers) {
  if (modifiers.has(Modifier::Unsigned) && isNumeric(written.type)) {
    const Numeric numeric = numericOf(written.type);
    written.type = numeric.with(toUnsigned(numeric.scalar));
  }
  const Modifiers order{Modifier::RowMajor, Modifier::ColumnMajor};
  if (modifiers.has(order)) written.modifiers = written.modifiers.without(order);
  written.modifiers |= modifiers;
  return written;
}

const ResourceInfo* findResource(std::string_view name) {
  if (!name.starts_with(kOrderedPrefix)) return StaticIndex<kResources>::find(name);
  return StaticIndex<kResources>::find(std::string("RW").append(name.substr(kOrderedPrefix.size())));
}

}  // namespace

WrittenType Checker::resolveWrittenType(SyntaxId type) {
  const Syntax& syntax = syntax_[type];
  if (syntax.kind == SyntaxKind::Name && !isDeclared(Key::type(syntax_.name(type)))) {
    if (const TypeId numeric = builtInNumeric(syntax_.name(type)); numeric != TypeId::Error) return {numeric};
  }

  const Nested nested(*this, type, 2);
  const auto parts = syntax_.children(type);
  switch (syntax.kind) {
    case SyntaxKind::Name:
    case SyntaxKind::Qualified:
      return resolveNamedType(type, lookUpName(type, Key::type(syntax_.name(type))), std::nullopt);
    case SyntaxKind::Applied:
      return resolveNamedType(parts[0], lookUpName(parts[0], Key::type(syntax_.name(parts[0]))), parts.subspan(1));
    case SyntaxKind::ModifiedType:
      return modified(parts[0] == SyntaxId::None ? WrittenType{kInt} : resolveWrittenType(parts[0]), syntax.modifiers);
    case SyntaxKind::DeclaredType: {
      const Entity* declared = program_.members.find(pairKey(ScopeId::None, parts[0]));
      return declared ? resolveNamedType(parts[0], {*declared}, std::nullopt) : WrittenType{};
    }
    case SyntaxKind::ArrayType: {
      const WrittenType element = resolveWrittenType(parts[0]);
      const TypeId length = parts[1] == SyntaxId::None ? TypeId::None : constantArgument(parts[1]);
      return {makeArray(element.type, length, type), element.modifiers};
    }
    case SyntaxKind::PointerType:
    case SyntaxKind::ArrayRefType: {
      const TypeId target = resolveType(parts[0]);
      if (target == TypeId::Void) return {objectType(target, type)};
      const TypeKind kind = syntax.kind == SyntaxKind::PointerType ? TypeKind::Pointer : TypeKind::ArrayRef;
      const TypeId reference = limitDepth(types_.make(kind, syntax.detail, target), type);
      complete(reference, type);
      return {reference};
    }
    case SyntaxKind::Error: return {};
    default: return {typeError(type, {"expected-type", "expected a type"})};
  }
}

WrittenType Checker::resolveDeclaredType(SyntaxId declaration, SyntaxId type) {
  WrittenType written = modified(resolveWrittenType(type), syntax_[declaration].modifiers);
  if (!written.modifiers.has({Modifier::RowMajor, Modifier::ColumnMajor})) {
    const auto pragma = syntax_.token(declaration).flags;
    if (pragma.has(TokenFlag::PackRowMajor) || (options_.rowMajor && !pragma.has(TokenFlag::PackColumnMajor))) {
      written.modifiers |= Modifier::RowMajor;
    }
  }
  return written;
}

// The type is None for `auto`, which initializer() then fills in.
WrittenType Checker::resolveVariableType(SyntaxId variable) {
  const VariableSyntax parts = syntax_.variable(variable);
  const Modifiers modifiers = syntax_[variable].modifiers;
  const bool isDeduced = syntax_.token(parts.type).word == Word::Auto && syntax_[parts.type].kind == SyntaxKind::Name &&
                         syntax_[parts.initializer].kind != SyntaxKind::Braces && parts.initializer != SyntaxId::None &&
                         (modifiers.has(Modifier::Static) || context_.body.function != FunctionId::None) &&
                         !modifiers.has(Modifier::GroupShared);
  return isDeduced ? WrittenType{TypeId::None, modifiers} : resolveDeclaredType(variable, parts.type);
}

WrittenType Checker::resolveNamedType(SyntaxId name, const Found& found,
                                      std::optional<std::span<const SyntaxId>> arguments) {
  const auto given = arguments.value_or(std::span<const SyntaxId>());
  WrittenType written;
  switch (found.kind) {
    case EntityKind::None: return resolveBuiltInType(name, given);
    case EntityKind::Error: return {};
    case EntityKind::Struct: return {structType(StructId(found.id), name, given)};
    case EntityKind::Typedef: written = resolveTypedef(TypedefId(found.id), name, given); break;
    case EntityKind::Enum:
      written = {withoutArguments(resolveEnum(EnumId(found.id)), name, given)};
      if (inheritUnsupported(program_.enums[EnumId(found.id)].syntax)) return {};
      break;
    case EntityKind::Type: {
      // Inside a generic struct its bare name is the struct itself.
      const auto type = TypeId(found.id);
      if (arguments && types_.kind(type) == TypeKind::Struct) {
        return {structType(StructId(types_[type].id), name, given)};
      }
      written = {withoutArguments(type, name, given)};
      break;
    }
    default:
      return {typeError(name, {"not-a-type", "'{}' is a {}, not a type"}, syntax_.name(name),
                        found.kind == EntityKind::Protocol ? "protocol" : "namespace")};
  }
  if (found.owner != TypeId::None) written.type = substitute(written.type, memberBindings(found.owner), name);
  return written;
}

TypeId Checker::withoutArguments(TypeId type, SyntaxId name, std::span<const SyntaxId> arguments) {
  if (arguments.empty() || type == TypeId::Error) return type;
  return typeError(name, {"not-generic", "'{}' takes no generic arguments"}, syntax_.name(name));
}

TypeId Checker::builtInNumeric(NameId name) {
  uint16_t& known = facts(name).builtInType;
  if (known == 0) {
    const auto parts = readNumericName(syntax_.names[name]);
    known = uint16_t(parts ? Numeric{scalarFor(parts->base), parts->rows, parts->columns}.type() : TypeId::Error);
  }
  // The facts outlive this module, and the next may have other options.
  const auto type = TypeId(known);
  if (!options_.native16BitTypes || type == TypeId::Error) return type;
  return numericOf(type).with(withNative16Bits(numericOf(type).scalar));
}

bool Checker::isBuiltInType(NameId name) {
  const std::string_view text = syntax_.names[name];
  return builtInNumeric(name) != TypeId::Error || text == "vector" || text == "matrix" || text == "void" ||
         text == "sampler" || findResource(text) != nullptr;
}

WrittenType Checker::resolveBuiltInType(SyntaxId name, std::span<const SyntaxId> arguments) {
  if (syntax_.token(name).word == Word::Auto) {
    return {typeError(name,
                      {"misplaced-auto", "'auto' is only for a local or static variable that one value initializes"})};
  }
  if (!isBuiltInType(syntax_.name(name))) return {typeOf(reportUndeclared(name, "type"))};
  const std::string_view text = syntax_.text(name);
  if (const ResourceInfo* resource = findResource(text)) {
    return resolveResourceType(Resource(resource - kResources), name, arguments);
  }
  if (text == "sampler") return resolveResourceType(Resource::SamplerState, name, arguments);
  if (text != "vector" && text != "matrix") {
    return {withoutArguments(text == "void" ? TypeId::Void : builtInNumeric(syntax_.name(name)), name, arguments)};
  }

  TypeList sizes(text == "vector" ? 1 : 2, types_.constant(4));
  if (arguments.size() > sizes.size() + 1) return {reportArgumentCount(name, sizes.size() + 1, arguments.size())};
  for (size_t i = 1; i < arguments.size(); ++i) sizes[i - 1] = constantArgument(arguments[i]);
  return {makeShape(arguments.empty() ? kFloat : resolveType(arguments[0]), types_.list(sizes), name)};
}

WrittenType Checker::resolveResourceType(Resource kind, SyntaxId name, std::span<const SyntaxId> arguments) {
  const ResourceInfo& info = infoOf(kind);
  WrittenType element{TypeId::None};
  if (info.kind == ResourceClass::Bytes || info.kind == ResourceClass::Sampler) {
    element.type = withoutArguments(TypeId::None, name, arguments);
  } else if (arguments.empty() && info.isImage()) {
    element.type = vectorType(Scalar::Float, 4);
  } else if (arguments.size() == 1 || (arguments.size() == 2 && info.is(ResourceTrait::Multisampled))) {
    element = resolveWrittenType(arguments[0]);  // The second, a sample count, has no bearing on the code.
  } else {
    element.type = reportArgumentCount(name, 1, arguments.size());
  }
  const uint32_t ordered = syntax_.text(name).starts_with(kOrderedPrefix) ? Type::kOrdered : 0;
  const TypeId type = limitDepth(types_.make(TypeKind::Resource, uint32_t(kind) + ordered, element.type), name);
  if (!complete(type, arguments.empty() ? name : arguments[0])) return {};
  return {type, element.modifiers & Modifiers(Modifier::RowMajor, Modifier::ColumnMajor)};
}

void Checker::defineTypedef(TypedefId id) {
  Typedef alias = program_.typedefs[id];
  if (alias.state == State::Resolved) return;
  if (alias.state == State::Resolving) return reportCycle(alias.syntax);
  program_.typedefs[id].state = State::Resolving;
  const Entity first = findOwn(alias.scope, Key::type(syntax_.name(alias.syntax)));

  resolveGenerics(alias, syntax_.child(alias.syntax, 1));
  const Elsewhere there(*this, alias.scope, alias.syntax);
  context_.quiet = alias.isTemplate;
  const WrittenType written =
      modified(resolveWrittenType(syntax_.child(alias.syntax, 0)), syntax_[alias.syntax].modifiers);
  alias.type = written.type;
  alias.modifiers = written.modifiers & kCarried;
  alias.state = State::Resolved;
  program_.typedefs[id] = alias;

  if (first.kind == EntityKind::Typedef && TypedefId(first.id) == id) return;
  context_.quiet = false;
  const auto repeatsIt = [&] { return resolveNamedType(alias.syntax, {first}, std::nullopt).type == alias.type; };
  if (alias.type != TypeId::Error && !passes(false, repeatsIt)) reportRedefinition(alias.syntax, first.position);
}

WrittenType Checker::resolveTypedef(TypedefId id, SyntaxId at, std::span<const SyntaxId> arguments) {
  defineTypedef(id);
  const Typedef alias = program_.typedefs[id];
  if (alias.state != State::Resolved || inheritUnsupported(alias.syntax)) return {};
  if (alias.generics == TypeId::None) return {withoutArguments(alias.type, at, arguments), alias.modifiers};

  const TypeId given = completeArguments(alias, at, arguments);
  if (given == TypeId::Error) return {};
  if (alias.type != TypeId::Error || !alias.isTemplate) {
    return {substitute(alias.type, bindingsFor(alias.generics, given), at), alias.modifiers};
  }
  const InScope there(*this, bindGenerics(alias, given), at);
  return resolveWrittenType(syntax_.child(alias.syntax, 0));
}

bool Checker::namesType(SyntaxId syntax) {
  switch (syntax_[syntax].kind) {
    case SyntaxKind::Name:
    case SyntaxKind::Qualified: {
      const NameId name = syntax_.name(syntax);
      const Found value = lookUpName(syntax, Key::value(name));
      if (value.kind == EntityKind::Error) return false;
      // Whichever was declared later hides the other.
      const Found type = lookUpName(syntax, Key::type(name));
      return value ? type && type.position > value.position : true;
    }
    case SyntaxKind::Applied:
    case SyntaxKind::ArrayType:
    case SyntaxKind::PointerType:
    case SyntaxKind::ArrayRefType:
    case SyntaxKind::ModifiedType: return true;
    default: return false;
  }
}

TypeId Checker::makeArray(TypeId element, TypeId length, SyntaxId at) {
  if (types_.kind(length) == TypeKind::Constant) {
    const auto count = int64_t(types_.value(length));
    if (count <= 0) return typeError(at, {"array-length", "an array's length must be positive, not {}"}, count);
    if (count > limits_.typeScalars.most) exceed(at, limits_.typeScalars);
    length = types_.constant(uint64_t(count));
  }
  return limitDepth(types_.make(TypeKind::Array, 0, element, length), at);
}

TypeId Checker::makeShape(TypeId scalar, TypeId sizes, SyntaxId at) {
  if (sizes == TypeId::Error) return sizes;
  TypeList counts = types_.items(sizes);
  for (TypeId& count : counts) {
    if (types_.kind(count) == TypeKind::Constant) count = types_.constant(types_.value(count));
  }
  const TypeId shape = types_.make(TypeKind::Shape, 0, scalar, types_.list(counts));
  if (shape == TypeId::Error || types_.isDependent(shape)) return shape;
  const bool fits = std::ranges::all_of(counts, [this](TypeId count) { return types_.value(count) - 1 < 4; });
  if (!fits || !isScalar(scalar)) {
    return typeError(at, {"bad-shape", "'{}' is not a type: it takes a scalar and sizes from 1 to 4"}, shape);
  }
  const auto rows = uint8_t(counts.size() == 2 ? types_.value(counts[0]) : 0);
  return Numeric{numericOf(scalar).scalar, rows, uint8_t(types_.value(counts.back()))}.type();
}

TypeId Checker::limitDepth(TypeId type, SyntaxId at) {
  if (types_[type].depth > limits_.typeDepth.most) exceed(at, limits_.typeDepth);
  return type;
}

void Checker::reportCycle(SyntaxId declaration) {
  error(declaration, {"cyclic-definition", "'{}' is defined in terms of itself"}, syntax_.name(declaration));
}

}  // namespace shlc::sema
