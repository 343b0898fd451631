// Function declarations: signatures, redeclarations and bodies.
#include <algorithm>

#include "sema/checker.h"

namespace shlc::sema {

FunctionId Checker::addFunction(SyntaxId declaration, ScopeId scope) {
  spendOn<Function>(declaration);
  Function function{{declaration, scope}};
  function.position = syntax_[declaration].token;
  switch (const auto form = FunctionForm(syntax_[declaration].detail)) {
    case FunctionForm::Operator: function.key = Key::operation(syntax_.token(declaration).kind); break;
    case FunctionForm::Named:
    case FunctionForm::Getter:
    case FunctionForm::Setter:
    case FunctionForm::Ander: function.key = Key::function(form, syntax_.name(declaration)); break;
    default: function.key = Key::function(form);
  }
  if (!syntax_[declaration].modifiers.has(Modifier::Static)) function.self = program_.scopes[scope].structure;
  // Free operators are found from anywhere, since no syntax could name their namespace.
  const bool isMember = program_.scopes[scope].structure != TypeId::None;
  function.home = isMember || function.key.form() == FunctionForm::Named ? scope : ScopeId::File;
  return program_.functions.add(function);
}

bool Checker::isSpecialization(SyntaxId function) const {
  return syntax_[function].modifiers.has(Modifier::Template) &&
         syntax_.children(syntax_.function(function).generics).empty();
}

void Checker::declareFunction(SyntaxId declaration, ScopeId scope, Entities& declared) {
  const FunctionId id = addFunction(declaration, scope);
  declared.push({EntityKind::Function, indexOf(id)});
  if (syntax_.function(declaration).qualifier == SyntaxId::None && !isSpecialization(declaration)) addOverload(id);
}

void Checker::addOverload(FunctionId id) {
  Function& function = program_.functions[id];
  function.previousOverload = FunctionId(findOwn(function.home, function.key).id);
  function.ordinal = program_.functions[function.previousOverload].ordinal + 1;
  put(function.home, function.key, {EntityKind::Function, indexOf(id), function.position});
}

// In the order of their declarations, so that the first of a signature stands for the rest.
void Checker::resolveOverloads(FunctionId latest) {
  SmallVector<FunctionId> waiting;
  for (FunctionId id = latest; id != FunctionId::None && program_.functions[id].state == State::Declared;
       id = program_.functions[id].previousOverload) {
    waiting.push(id);
  }
  for (size_t i = waiting.size(); i > 0; --i) resolveSignature(waiting[i - 1]);
}

void Checker::resolveSignature(FunctionId id) {
  Function& function = program_.functions[id];
  if (function.state != State::Declared) return;
  function.state = State::Resolving;
  const TypeId outer = program_.scopes[function.scope].generics;
  resolveGenerics(function, syntax_.function(function.syntax).generics);
  if (outer != TypeId::None) function.generics = program_.scopes[function.scope].generics;
  {
    const Elsewhere there(*this, function.scope, function.syntax);
    // What a template's signature says may make sense only once its arguments are known.
    context_.quiet = function.isTemplate && function.generics != TypeId::None;
    readSignature(function);
  }
  function.state = State::Resolved;
  if (!function.isRequirement) mergeRedeclaration(id);
}

void Checker::readSignature(Function& function) {
  const FunctionSyntax parts = syntax_.function(function.syntax);
  function.result = resolveDeclaredType(function.syntax, parts.result).type;
  function.attributes = resolveAttributes(parts.annotations);
  const auto written = syntax_.children(parts.parameters);
  if (written.size() > limits_.parameters.most) exceed(function.syntax, limits_.parameters);

  SmallVector<Parameter> parameters;
  for (const SyntaxId each : written) {
    if (syntax_[each].kind != SyntaxKind::Variable) {
      parameters.push({TypeId::Error, {}});
      continue;
    }
    const VariableSyntax variable = syntax_.variable(each);
    const WrittenType type = resolveDeclaredType(each, variable.type);
    forbidModifiers(each, {Modifier::Static, Modifier::GroupShared}, "a parameter");
    if (type.type == TypeId::Void && written.size() == 1 && type.modifiers.has(Modifier::Unnamed)) break;
    parameters.push({withHostLength(type.type), type.modifiers, each, variable.initializer,
                     resolveAttributes(variable.annotations)});
  }
  spendOn<Parameter>(function.syntax, parameters.size());
  function.parameters = program_.parameters.add(parameters);
}

// All that tells overloads apart, as one type. It is Error if any part is.
TypeId Checker::signatureOf(const Function& function) {
  TypeList parts;
  if (function.key.form() == FunctionForm::Cast) parts.push(function.result);
  for (const Parameter& parameter : program_.parameters[function.parameters]) {
    const bool isOut = parameter.modifiers.has(Modifier::Out);
    parts.push(isOut ? types_.make(TypeKind::List, 0, parameter.type) : parameter.type);
  }
  return types_.list(parts);
}

// A default argument may be given on either declaration.
void Checker::shareDefaults(const Function& a, const Function& b) {
  const auto share = [](SyntaxId& x, SyntaxId& y) { x = y = x != SyntaxId::None ? x : y; };
  for (uint32_t i = 0; i < a.parameters.count; ++i) {
    share(program_.parameters[a.parameters][i].fallback, program_.parameters[b.parameters][i].fallback);
  }
  const auto fallbackOf = [this](TypeId parameter) -> SyntaxId& {
    return program_.genericParameters[GenericParameterId(types_[parameter].id)].fallback;
  };
  const Bindings pairs = bindingsFor(a.generics, b.generics);
  for (size_t i = 0; i < pairs.parameters.size(); ++i) {
    share(fallbackOf(pairs.parameters[i]), fallbackOf(pairs.arguments[i]));
  }
}

// The first declaration stands for all, and takes over the definition's syntax.
void Checker::mergeRedeclaration(FunctionId id) {
  if (isSpecialization(program_.functions[id].syntax)) return;
  const FunctionId earlier = earlierDeclaration(id);
  if (earlier == FunctionId::None) return;
  Function& later = program_.functions[id];
  Function& first = program_.functions[earlier];
  later.redeclares = earlier;

  const TypeId result = substitute(later.result, bindingsFor(later.generics, first.generics), later.syntax);
  const bool changesResult = result != first.result && result != TypeId::Error && first.result != TypeId::Error;
  const bool specializes =
      program_.scopes[later.scope].inTemplate && syntax_.function(later.syntax).qualifier != SyntaxId::None;
  if (changesResult || (hasBody(later) && hasBody(first) && !specializes)) {
    error(later.syntax, {"function-redefinition", "redefinition of '{}'{}"}, id,
          changesResult ? ", with another result" : "");
    note(first.syntax, "'{}' is declared here", earlier);
    return;
  }
  shareDefaults(first, later);
  if (hasBody(later)) {
    static_cast<Declaration&>(first) = later;
    first.result = later.result;
    first.parameters = later.parameters;
    if (later.attributes != AttributesId::None) first.attributes = later.attributes;
  }
}

void Checker::defineFunction(FunctionId id) {
  Function& function = program_.functions[id];
  const SyntaxId declaration = function.syntax;
  if (const SyntaxId qualifier = syntax_.function(declaration).qualifier; qualifier != SyntaxId::None) {
    const Elsewhere there(*this, function.scope, declaration);
    function.scope = function.home = resolveQualifier(qualifier, function.self);
    if (function.scope == ScopeId::None) return;
    function.previousOverload = FunctionId(findOwn(function.home, function.key).id);
    resolveOverloads(function.previousOverload);
  }
  if (isSpecialization(declaration)) return defineSpecialization(id);

  resolveSignature(id);
  if (syntax_.function(declaration).qualifier != SyntaxId::None && function.redeclares == FunctionId::None) {
    return reportNothingToDefine(declaration);
  }
  if (function.key.form() != FunctionForm::Named) checkOperatorDeclaration(id, {});
  if (!function.isTemplate) checkDefaults(function);

  const FunctionId defined = function.redeclares != FunctionId::None ? function.redeclares : id;
  Function& target = program_.functions[defined];
  if (target.syntax != declaration || !hasBody(target) || target.wanted || target.isTemplate) return;
  target.wanted = true;
  if (program_.scopes[target.scope].inFunction) {
    wanted_.push_back({defined, TypeId::None, SyntaxId::None, instantiating_});  // Bodies are checked one at a time.
  } else {
    checkBody(defined);
  }
}

void Checker::checkDefaults(const Function& function) {
  bool afterDefault = false;
  for (uint32_t i = 0; i < function.parameters.count; ++i) {
    const Parameter parameter = program_.parameters.at(function.parameters, i);
    if (parameter.fallback == SyntaxId::None) {
      if (!std::exchange(afterDefault, false) || parameter.syntax == SyntaxId::None) continue;
      error(parameter.syntax, {"missing-default", "a parameter after one with a default argument needs one too"});
      continue;
    }
    afterDefault = true;
    const Elsewhere there(*this, function.scope, parameter.syntax);
    convert(defaultValue(function, parameter, parameter.syntax), parameter.type);
  }
}

// `template<> float f<float>(float)` becomes the body of that instance.
void Checker::defineSpecialization(FunctionId id) {
  resolveSignature(id);
  const Function& given = program_.functions[id];
  const Elsewhere there(*this, given.scope, given.syntax);
  const NodeList arguments = placeholdersFor(given, given.syntax);
  const TypeId generics = resolveGenericArguments(syntax_.children(syntax_.function(given.syntax).specialized));
  if (anyFailed(arguments) || generics == TypeId::Error || given.result == TypeId::Error) return;

  Candidates overloads;
  Candidates templates;
  addOverloads(findIn(given.home, given.key), 0, overloads);
  for (const Candidate& each : overloads) {
    if (program_.functions[each.declared].isTemplate) templates.push(each);
  }
  context_.exact = true;
  const Choice choice = choose({given.syntax, given.key, arguments, generics, given.result}, templates);
  if (!choice) return reportNothingToDefine(given.syntax);
  Function& instance = program_.functions[choice.best->function];
  instance.syntax = given.syntax;
  instance.parameters = given.parameters;
}

void Checker::checkBody(FunctionId id) {
  Function& function = program_.functions[id];
  if (!hasBody(function)) return;
  const SyntaxId written = syntax_.function(function.syntax).body;
  const Elsewhere there(*this, function.scope, written);
  const BlockScope scope(*this);
  const uint32_t firstNode = startBody(id);
  inheritUnsupported(function.syntax);
  const uint32_t firstGlobal = program_.globals.size();

  if (function.self != TypeId::None) addLocal(NameId::None, objectType(function.self, function.syntax), {});
  for (uint32_t i = 0; i < function.parameters.count; ++i) {
    const Parameter parameter = program_.parameters.at(function.parameters, i);
    const bool named = parameter.syntax != SyntaxId::None && !parameter.modifiers.has(Modifier::Unnamed);
    const LocalId local = addLocal(named ? syntax_.name(parameter.syntax) : NameId::None,
                                   objectType(parameter.type, parameter.syntax), parameter.modifiers);
    if (named) bindLocal(parameter.syntax, EntityKind::Local, indexOf(local));
  }
  complete(function.result, function.syntax);

  const NodeId body = syntax_[written].kind == SyntaxKind::Block ? block(written) : errorNode_;
  if (context_.body.reachable && !failed(body) && function.result != TypeId::Void && function.result != TypeId::Error) {
    error(written, {"missing-return", "control can reach the end of '{}' without returning a value"}, function.key);
  }
  const auto statements = program_.children(body);
  const bool endsInReturn = !statements.empty() && node(statements.back()).kind == NodeKind::Return;
  function.globals = {firstGlobal, program_.globals.size() - firstGlobal};
  function.returns = context_.body.returns;
  function.returnsEarly = function.returns > (endsInReturn ? 1 : 0);
  finishBody(function, body, firstNode);
}

uint32_t Checker::startBody(FunctionId id) {
  context_.body.function = id;
  locals_.clear();
  return program_.nodes.size();
}

void Checker::finishBody(Function& function, NodeId body, uint32_t firstNode) {
  function.body = body;
  spendOn<Local>(function.syntax, locals_.size());
  function.locals = program_.locals.add(locals_);
  function.uses = takeUses();
  function.effects |= context_.body.effects;
  const auto callsWriter = [this](const Use& use) {
    return use.function != FunctionId::None && mayWrite(use.function);
  };
  if (std::ranges::any_of(program_.uses[function.uses], callsWriter)) {
    indirectWriters_.set(indexOf(context_.body.function), true);
  }
  function.nodeCount = program_.nodes.size() - firstNode;
  if (options_.logical && function.returns > 1 && types_[function.result].traits.has(Trait::HoldsPointer)) {
    error(function.syntax,
          {"logical-returns", "Logical Mode allows one 'return' in a function that returns a reference"});
  }
  if (program_.markedStage(function)) checkEntryPointInterface(function);
}

void Checker::checkEntryPointInterface(const Function& function) {
  const char* holder = "an entry point's interface";
  if (function.result != TypeId::Void) {
    forbidReferences(function.result, syntax_.function(function.syntax).result, holder);
  }
  for (const Parameter& parameter : program_.parameters[function.parameters]) {
    forbidReferences(parameter.type, parameter.syntax, holder);
  }
}

}  // namespace shlc::sema
