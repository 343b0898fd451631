// What a free operator, cast or accessor must look like where it is declared.
#include "sema/checker.h"

namespace shlc::sema {
namespace {

struct Arity {
  uint32_t least;
  uint32_t most;
};

// Nothing for an operator that cannot be declared.
std::optional<Arity> arityOf(Key key) {
  switch (key.form()) {
    case FunctionForm::Cast: return Arity{1, kUnset};
    case FunctionForm::Getter:
    case FunctionForm::Ander: return Arity{1, 1};
    case FunctionForm::Setter:
    case FunctionForm::IndexGetter:
    case FunctionForm::IndexAnder: return Arity{2, 2};
    case FunctionForm::IndexSetter: return Arity{3, 3};
    case FunctionForm::Operator: break;
    default: return std::nullopt;
  }
  const TokenKind token = key.token();
  if (token == TokenKind::Plus || token == TokenKind::Minus) return Arity{1, 2};
  if (token == TokenKind::Tilde || token == TokenKind::PlusPlus || token == TokenKind::MinusMinus) return Arity{1, 1};
  if (token >= TokenKind::Star && token <= TokenKind::GreaterEqual && token != TokenKind::NotEqual) return Arity{2, 2};
  return std::nullopt;
}

bool isSetter(FunctionForm form) { return form == FunctionForm::Setter || form == FunctionForm::IndexSetter; }
bool isGetter(FunctionForm form) { return form == FunctionForm::Getter || form == FunctionForm::IndexGetter; }
bool isAnder(FunctionForm form) { return form == FunctionForm::Ander || form == FunctionForm::IndexAnder; }

}  // namespace

// `siblings` are the requirements of the protocol that holds it, if one does.
void Checker::checkOperatorDeclaration(FunctionId id, std::span<const FunctionId> siblings) {
  const Function& function = program_.functions[id];
  const bool isMember = function.home != ScopeId::File;
  const bool isAssignment = function.key.form() == FunctionForm::Operator && function.key.token() >= TokenKind::Equal;
  if (isMember && !isAssignment) return;  // HLSL 2021's member operators keep its looser rules.

  const auto arity = arityOf(function.key);
  const uint32_t count = function.parameters.count;
  if (!arity) {
    error(function.syntax,
          {"fixed-operator", "'{}' cannot be declared: its meaning is fixed, or follows from another's"}, function.key);
  } else if (count < arity->least || count > arity->most) {
    error(function.syntax, {"operator-arity", "'{}' takes {}{} parameter{}, not {}"},
          function.key.form() == FunctionForm::Cast ? "operator " + word(function.result) : word(function.key),
          arity->least,
          arity->most == arity->least ? ""
          : arity->most == kUnset     ? " or more"
                                      : " or 2",
          arity->most == 1 ? "" : "s", count);
  } else if (signatureOf(function) != TypeId::Error && function.result != TypeId::Error) {
    if (const char* rule = brokenOperatorRule(function)) {
      error(function.syntax, {"operator-types", "'{}' is not a valid operator: {}"}, id, rule);
    } else if (isSetter(function.key.form())) {
      checkSetter(function, siblings);
    } else if (function.generics == TypeId::None && !isAnder(function.key.form())) {
      warnIfHidden(id);
    }
  }
}

const char* Checker::brokenOperatorRule(const Function& function) {
  const FunctionForm form = function.key.form();
  const TypeId first = program_.parameters.at(function.parameters, 0).type;
  if (form == FunctionForm::Operator) {
    const TokenKind token = function.key.token();
    if (token >= TokenKind::EqualEqual && token <= TokenKind::GreaterEqual && function.result != kBool) {
      return "a comparison must return 'bool'";
    }
    if ((token == TokenKind::PlusPlus || token == TokenKind::MinusMinus) && function.result != first) {
      return "it must return its parameter's type";
    }
  }
  if (form == FunctionForm::Cast && function.parameters.count == 1 && function.result == first) {
    return "a cast to the same type is a copy";
  }
  if ((isGetter(form) || isSetter(form)) && types_.kind(first) == TypeKind::Pointer) {
    return "a getter or setter cannot take a pointer first; an ander can";
  }
  if (isSetter(form) && function.result != first) return "a setter must return its first parameter's type";
  if (isAnder(form) && !types_[first].isPointerOrArrayRef()) {
    return "an ander must take a pointer or an array reference first";
  }
  if (isAnder(form) && types_.kind(function.result) != TypeKind::Pointer) return "an ander must return a pointer";
  for (const Parameter& parameter : program_.parameters[function.parameters]) {
    if (parameter.modifiers.has(Modifier::Out)) return "it cannot have an 'out' parameter";
  }

  TypeList deducible;
  collectParameters(signatureOf(function), deducible);
  for (const TypeId parameter : types_.items(function.generics)) {
    if (deducible.contains(parameter)) continue;
    return function.isRequirement && parameter == types_[function.generics].first
               ? "it does not mention the protocol's own type"
               : "one of its generic parameters cannot be deduced from its operands";
  }
  return nullptr;
}

// What is built in comes first, so an operator for the same operands would never be called.
void Checker::warnIfHidden(FunctionId id) {
  const Function& function = program_.functions[id];
  const Elsewhere there(*this, function.scope, function.syntax);
  const bool isHidden = passes(true, [&] {
    const NodeList operands = placeholdersFor(function, function.syntax);
    const NodeKind kind =
        anyFailed(operands) ? NodeKind::Error : node(applyRequirement(function, operands, function.syntax)).kind;
    return kind != NodeKind::Error && kind != NodeKind::Call && kind != NodeKind::Accessor &&
           kind != NodeKind::Contents;
  });
  if (isHidden) {
    warning(function.syntax, {"hidden-operator", "'{}' is never called, since the built-in meaning comes first"}, id);
  }
}

void Checker::checkSetter(const Function& setter, std::span<const FunctionId> siblings) {
  const Elsewhere there(*this, setter.scope, setter.syntax);
  const NodeList all = placeholdersFor(setter, setter.syntax);
  if (anyFailed(all)) return;
  const auto operands = std::span(all).first(all.size() - 1);
  const Key key = Key::function(FunctionForm(uint8_t(setter.key.form()) - 1), setter.key.name());
  const CallSite call{setter.syntax, key, operands};

  Candidates getters = setter.isRequirement ? Candidates() : visibleCandidates(call);
  for (const FunctionId sibling : siblings) {
    if (program_.functions[sibling].key != key) continue;
    getters.push({.declared = sibling, .given = types_.list({{types_[setter.generics].first}})});
  }
  context_.exact = true;
  const Choice getter = choose(call, getters);
  const TypeId value = program_.parameters[setter.parameters].back().type;
  if (!getter) {
    error(setter.syntax, {"setter-without-getter", "'{}' needs a getter '{}({})'{}"}, setter.key, key,
          argumentTypes(operands), setter.isRequirement ? " in the same protocol" : "");
  } else if (const TypeId got = program_.functions[getter.best->function].result; got != value) {
    error(setter.syntax, {"setter-type", "'{}' takes '{}', but its getter returns '{}'"}, setter.key, value, got);
  }
}

}  // namespace shlc::sema
