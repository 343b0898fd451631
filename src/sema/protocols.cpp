// Protocols. A type conforms when each requirement, tried on values of that type, checks with no conversion; the same
// code then becomes the body of the requirement's instance.
#include "sema/checker.h"

namespace shlc::sema {
namespace {

// A built-in protocol's requirement. In a signature, result first, T is the conforming type.
struct BuiltInRequirement {
  InlineText<10> name;
  InlineText<5> function;  // Or else an operator; or with neither, a cast.
  TokenKind token;
  InlineText<3> signature;
};
using enum TokenKind;
constexpr BuiltInRequirement kBuiltInRequirements[] = {
    {"Equatable", "", EqualEqual, "bTT"},
    {"Comparable", "", Less, "bTT"},
    {"Comparable", "", LessEqual, "bTT"},
    {"Comparable", "", Greater, "bTT"},
    {"Comparable", "", GreaterEqual, "bTT"},
    {"Addable", "", Plus, "TTT"},
    {"Numeric", "", Minus, "TTT"},
    {"Numeric", "", Star, "TTT"},
    {"Numeric", "", Slash, "TTT"},
    {"Numeric", "", Minus, "TT"},
    {"Numeric", "", End, "Ti"},
    {"Integer", "", Percent, "TTT"},
    {"Integer", "", Amp, "TTT"},
    {"Integer", "", Pipe, "TTT"},
    {"Integer", "", Caret, "TTT"},
    {"Integer", "", Tilde, "TT"},
    {"Integer", "", ShiftLeft, "TTu"},
    {"Integer", "", ShiftRight, "TTu"},
    {"Integer", "", PlusPlus, "TT"},
    {"Integer", "", MinusMinus, "TT"},
    {"Floating", "", End, "Tf"},
    {"Floating", "sqrt", End, "TT"},
    {"Floating", "floor", End, "TT"},
    {"Floating", "abs", End, "TT"},
    {"Floating", "min", End, "TTT"},
    {"Floating", "max", End, "TTT"},
};

struct BuiltInRefinement {
  InlineText<10> name;
  InlineText<10> base;
};
constexpr BuiltInRefinement kBuiltInRefinements[] = {
    {"Comparable", "Equatable"}, {"Numeric", "Addable"},  {"Integer", "Numeric"},
    {"Integer", "Comparable"},   {"Floating", "Numeric"}, {"Floating", "Comparable"},
};

TypeId letterType(char letter, TypeId self) {
  switch (letter) {
    case 'b': return kBool;
    case 'i': return kInt;
    case 'u': return kUint;
    case 'f': return kFloat;
    default: return self;
  }
}

}  // namespace

ProtocolId Checker::resolveProtocolName(SyntaxId name) {
  const SyntaxKind kind = syntax_[name].kind;
  if (kind == SyntaxKind::Error) return ProtocolId::None;
  const bool isName = kind == SyntaxKind::Name || kind == SyntaxKind::Qualified;
  const Found found = isName ? lookUpName(name, Key::type(syntax_.name(name))) : Found{{EntityKind::Type}};
  if (found.kind == EntityKind::Protocol) return ProtocolId(found.id);
  if (found.kind == EntityKind::Type && isName && types_.kind(TypeId(found.id)) == TypeKind::Parameter) {
    // Inside a protocol, its name is also the conforming type.
    const GenericParameter& self = genericParameter(TypeId(found.id));
    for (const ProtocolId each : program_.protocolLists[self.protocols]) {
      if (program_.protocols[each].name == self.name) return each;
    }
  }
  if (!found && StaticIndex<kBuiltInRequirements>::find(syntax_.text(name)) != nullptr) {
    return builtInProtocol(std::string(syntax_.text(name)));
  }
  if (!found && !isBuiltInType(syntax_.name(name))) {
    reportUndeclared(name, "protocol");
  } else if (found.kind != EntityKind::Error) {
    error(name, {"not-a-protocol", "expected a protocol"});
  }
  return ProtocolId::None;
}

TypeId Checker::makeSelfParameter(NameId name, ProtocolId protocol) {
  const GenericParameter self{.name = name, .protocols = program_.protocolLists.add({protocol})};
  return types_.make(TypeKind::Parameter, indexOf(program_.genericParameters.add(self)));
}

void Checker::inheritRequirements(ProtocolId base, std::vector<FunctionId>& requirements) {
  const auto inherited = program_.functionLists[program_.protocols[base].requirements];
  const auto earlier = std::ptrdiff_t(requirements.size());
  spend(program_.protocols[base].syntax, inherited.size() * size_t(1 + earlier / 32));
  for (const FunctionId each : inherited) {
    if (std::count(requirements.begin(), requirements.begin() + earlier, each) == 0) requirements.push_back(each);
  }
}

void Checker::resolveProtocol(ProtocolId id) {
  const Protocol protocol = program_.protocols[id];
  if (protocol.state != State::Declared) return;
  program_.protocols[id].state = State::Resolving;
  const Elsewhere there(*this, protocol.scope, protocol.syntax);

  std::vector<FunctionId> requirements;
  for (const SyntaxId name : syntax_.children(syntax_.child(protocol.syntax, 0))) {
    const ProtocolId base = resolveProtocolName(name);
    if (base == ProtocolId::None) continue;
    resolveProtocol(base);
    if (program_.protocols[base].state == State::Resolving) reportCycle(protocol.syntax);
    inheritRequirements(base, requirements);
  }

  const TypeId self = makeSelfParameter(protocol.name, id);
  const ScopeId scope = makeScope(protocol.scope);
  program_.scopes[scope].generics = types_.list({{self}});
  bindGeneric(scope, protocol.name, self, self, protocol.syntax);
  const size_t firstOwn = requirements.size();
  for (const SyntaxId each : syntax_.children(syntax_.child(protocol.syntax, 1))) {
    if (syntax_[each].kind != SyntaxKind::Function) continue;
    const FunctionId requirement = requirements.emplace_back(addFunction(each, scope));
    program_.functions[requirement].isRequirement = true;
    resolveSignature(requirement);
  }
  program_.protocols[id].requirements = program_.functionLists.add(requirements);
  program_.protocols[id].state = State::Resolved;

  for (const FunctionId each : std::span(requirements).subspan(firstOwn)) {
    if (program_.functions[each].key.form() != FunctionForm::Named) checkOperatorDeclaration(each, requirements);
  }
}

ProtocolId Checker::builtInProtocol(std::string_view text) {
  const NameId name = intern(text);
  if (const ProtocolId* known = program_.builtInProtocols.find(indexOf(name))) return *known;
  const ProtocolId id = program_.protocols.add({{.state = State::Resolved}, name});
  program_.builtInProtocols.set(indexOf(name), id);

  std::vector<FunctionId> requirements;
  for (const BuiltInRefinement& row : kBuiltInRefinements) {
    if (row.name.view() == text) inheritRequirements(builtInProtocol(row.base.view()), requirements);
  }
  const TypeId self = makeSelfParameter(name, id);
  for (const BuiltInRequirement& row : kBuiltInRequirements) {
    if (row.name.view() != text) continue;
    Function function{{SyntaxId::None, ScopeId::File, types_.list({{self}}), State::Resolved}};
    function.isRequirement = true;
    function.key = !row.function.view().empty() ? Key::function(FunctionForm::Named, intern(row.function.view()))
                   : row.token != End           ? Key::operation(row.token)
                                                : Key::function(FunctionForm::Cast);
    function.result = sema::letterType(row.signature.view()[0], self);
    SmallVector<sema::Parameter> parameters;
    for (const char letter : row.signature.view().substr(1)) parameters.push({sema::letterType(letter, self), {}});
    function.parameters = program_.parameters.add(parameters);
    requirements.push_back(program_.functions.add(function));
  }
  program_.protocols[id].requirements = program_.functionLists.add(requirements);
  return id;
}

// The instance of the first requirement that the type does not meet, or None if it conforms.
FunctionId Checker::missingRequirement(TypeId type, ProtocolId protocol, SyntaxId at) {
  if (types_.kind(type) == TypeKind::Parameter) {
    const auto promised = program_.protocolLists[genericParameter(type).protocols];
    if (std::ranges::find(promised, protocol) != promised.end()) return FunctionId::None;
  }
  const uint64_t key = pairKey(type, protocol);
  if (const FunctionId* known = conformance_.find(key)) return *known;
  spend(at, 16);
  resolveProtocol(protocol);

  const Range<FunctionId> requirements = program_.protocols[protocol].requirements;
  for (uint32_t i = 0; i < requirements.count; ++i) {
    // A generic requirement must hold for any arguments, so its own parameters stay as they are.
    const FunctionId declared = program_.functionLists.at(requirements, i);
    TypeList arguments = types_.items(program_.functions[declared].generics);
    arguments[0] = type;
    const FunctionId id = instantiate(declared, types_.list(arguments), at);
    if (id == FunctionId::None) continue;
    conformance_.set(key, id);  // Conformance cannot rest on itself.

    const Function& requirement = program_.functions[id];
    const Elsewhere there(*this, requirement.scope, at);
    TypeList inPlay;
    collectParameters(requirement.arguments, inPlay);
    context_.generics = types_.list(inPlay);
    const bool met = passes(true, [&] {
      const NodeList operands = placeholdersFor(requirement, at);
      return anyFailed(operands) || typeOf(applyRequirement(requirement, operands, at)) == requirement.result;
    });
    if (!met && requirement.result != TypeId::Error) return id;
  }
  conformance_.set(key, FunctionId::None);
  return FunctionId::None;
}

bool Checker::conforms(TypeId argument, TypeId parameter, SyntaxId at) {
  const Range<ProtocolId> protocols = genericParameter(parameter).protocols;
  for (uint32_t i = 0; i < protocols.count; ++i) {
    if (missingRequirement(argument, program_.protocolLists.at(protocols, i), at) != FunctionId::None) return false;
  }
  return true;
}

bool Checker::checkConformance(TypeId argument, TypeId parameter, SyntaxId at) {
  if (conforms(argument, parameter, at)) return true;
  error(at, {"no-conformance", "'{}' does not conform to what '{}' requires"}, argument, parameter);
  noteNonConformance(argument, parameter, at);
  return false;
}

void Checker::noteNonConformance(TypeId argument, TypeId parameter, SyntaxId at) {
  for (const ProtocolId protocol :
       SmallVector<ProtocolId>(program_.protocolLists[genericParameter(parameter).protocols])) {
    const FunctionId missing = missingRequirement(argument, protocol, at);
    if (missing == FunctionId::None) continue;
    const SyntaxId declared = program_.functions[missing].syntax;
    note(declared != SyntaxId::None ? declared : at, "'{}' does not conform to '{}': there is no '{}'", argument,
         program_.protocols[protocol].name, missing);
  }
}

NodeId Checker::applyRequirement(const Function& requirement, std::span<const NodeId> operands, SyntaxId at) {
  const Key key = requirement.key;
  const FunctionForm form = key.form();
  if (form == FunctionForm::Named) {
    CallSite call{at, key, operands};
    if (!passes(true, [&] { return !failed(callNamed(SyntaxId::None, call)); })) {
      call.generics = types_[requirement.arguments].second;
    }
    return callNamed(SyntaxId::None, call);
  }
  if (form == FunctionForm::Cast) return construct(requirement.result, operands, at);
  if (operands.empty()) return errorNode_;
  if (form == FunctionForm::Operator) {
    const TokenKind token = key.token();
    if (operands.size() > 1) return binary(token, operands[0], operands[1], at);
    return token == PlusPlus || token == MinusMinus ? stepped(token, operands[0], at) : unary(token, operands[0], at);
  }

  const bool isAnder = form == FunctionForm::Ander || form == FunctionForm::IndexAnder;
  const bool throughPointer = isAnder && types_.kind(typeOf(operands[0])) == TypeKind::Pointer;
  const NodeId whole = throughPointer ? dereference(operands[0], at) : operands[0];
  const bool indexed = form >= FunctionForm::IndexGetter;
  const NodeId part = indexed ? subscript(whole, operands.back() == operands[0] ? errorNode_ : operands[1], at)
                              : member(whole, key.name(), at);
  if (isAnder) return addressOf(part, at);
  if (form == FunctionForm::Getter || form == FunctionForm::IndexGetter) return part;
  const NodeId update = assign(part, operands.back(), at);
  return failed(update) ? update : make(NodeKind::Comma, typeOf(whole), at, {update, whole});
}

void Checker::buildWitness(FunctionId id) {
  Function& witness = program_.functions[id];
  const SyntaxId at = wanted_[instantiating_].at;
  const Elsewhere there(*this, witness.scope, SyntaxId::None);
  context_.generics = TypeId::None;
  context_.exact = true;
  const uint32_t firstNode = startBody(id);
  NodeList operands;
  for (uint32_t i = 0; i < witness.parameters.count; ++i) {
    const TypeId type = objectType(program_.parameters.at(witness.parameters, i).type, at);
    operands.push(make(NodeKind::Local, type, at, {}, addLocal(NameId::None, type, {})));
  }
  const NodeId value =
      anyFailed(operands) ? errorNode_ : convert(applyRequirement(witness, operands, at), witness.result);
  witness.returns = 1;
  finishBody(witness, make(NodeKind::Block, TypeId::Void, at, {make(NodeKind::Return, TypeId::Void, at, {value})}),
             firstNode);
}

}  // namespace shlc::sema
