// The state that src/sema's files share, and each file's functions. Only they include this.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sema/bindings.h"
#include "sema/candidates.h"
#include "sema/checker_state.h"
#include "sema/program.h"
#include "sema/signature.h"
#include "support/diagnostics.h"
#include "support/options.h"
#include "support/small_vector.h"
#include "support/spelling.h"

namespace shlc::sema {

class Checker {
 public:
  Checker(Program& program, const LanguageOptions& options, Diagnostics& diagnostics);
  void checkModule(SyntaxId declarations);

 private:
  // Counts one level of recursion, or more for a large stack frame.
  class Nested {
   public:
    Nested(Checker& checker, SyntaxId at, uint32_t weight = 1) : depth_(checker.depth_), weight_(weight) {
      const Limit& limit = checker.limits_.nesting;
      if (depth_ + weight > limit.most + limit.most / 8) checker.exceed(at, limit);
      depth_ += weight;
    }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { depth_ -= weight_; }

   private:
    uint32_t& depth_;
    uint32_t weight_;
  };

  // Checks in another scope for as long as it lives.
  class Elsewhere {
   public:
    Elsewhere(Checker& checker, ScopeId scope, SyntaxId at);
    Elsewhere(const Elsewhere&) = delete;
    Elsewhere& operator=(const Elsewhere&) = delete;
    ~Elsewhere();

   private:
    Nested nested_;
    Checker& checker_;
    Context saved_;
  };

  // Looks names up in another scope for as long as it lives, for syntax that is checked anew wherever it is used.
  class InScope {
   public:
    InScope(Checker& checker, ScopeId scope, SyntaxId at);
    InScope(const InScope&) = delete;
    InScope& operator=(const InScope&) = delete;
    ~InScope();

   private:
    Nested nested_;
    Context& context_;
    ScopeId scope_;
    uint32_t firstBinding_;
  };

  // The locals declared while it lives end with it.
  class BlockScope {
   public:
    explicit BlockScope(Checker& checker);
    BlockScope(const BlockScope&) = delete;
    BlockScope& operator=(const BlockScope&) = delete;
    ~BlockScope();

    // Lets the locals so far be named to the end of the block around, if nothing else has their names.
    void leak();

   private:
    Checker& checker_;
    ScopeId scope_;
    uint32_t outerStart_;
    size_t leakedBefore_;
  };

  // Diagnostics. An argument may be a type, name, Key or function.
  template <class... Args>
  NodeId error(SyntaxId at, Message<sizeof...(Args)> message, const Args&... args) {
    if (!context_.quiet) {
      spendOn<Diagnostic>(at, 4);
      diagnostics_.error(syntax_.range(at), message, word(args)...);
      noteInstantiation();
    }
    return refuse();
  }
  NodeId refuse() {
    context_.refused = true;
    return errorNode_;
  }
  template <class... Args>
  TypeId typeError(SyntaxId at, Message<sizeof...(Args)> message, const Args&... args) {
    error(at, message, args...);
    return TypeId::Error;
  }
  template <class... Args>
  void warning(SyntaxId at, Message<sizeof...(Args)> message, const Args&... args) {
    if (context_.quiet) return;
    spend(at, 8);
    diagnostics_.warning(syntax_.range(at), message, word(args)...);
  }
  template <class... Args>
  void note(SyntaxId at, const char* format, const Args&... args) {
    const auto add = [&](const auto&... words) {
      diagnostics_.report(Severity::Note, syntax_.range(at), "", format, fmt::make_format_args(words...));
    };
    if (!context_.quiet) add(word(args)...);
  }
  template <class T>
  auto word(const T& argument) const {
    if constexpr (requires { program_.describe(argument); }) {
      return program_.describe(argument);
    } else {
      return argument;
    }
  }
  [[noreturn]] void exceed(SyntaxId at, const Limit& limit) { diagnostics_.exceed(syntax_.range(at), limit); }

  // Runs a check to see whether it passes, and leaves no trace of it but unused nodes.
  template <class Check>
  bool passes(bool exact, const Check& check) {
    const Context saved = context_;
    const size_t usesBefore = uses_.size();
    context_.quiet = true;
    context_.exact = exact;
    context_.refused = false;
    const bool passed = check() && !context_.refused;
    context_ = saved;
    uses_.truncate(usesBefore);
    return passed;
  }

  // Counts work that makes no nodes, so that no input takes long.
  void spend(SyntaxId at, size_t steps = 1) {
    if ((steps_ += steps) > limits_.checkingSteps.most) exceed(at, limits_.checkingSteps);
  }
  // The same for records that instances multiply, so that no input takes much memory either.
  template <class Record>
  void spendOn(SyntaxId at, size_t count = 1) {
    spend(at, count * sizeof(Record) / 4);
  }

  // Names, types and declarations.
  NameFacts& facts(NameId name) { return program_.nameFacts[name]; }
  bool isDeclared(Key key) const { return (program_.nameFacts[key.name()].categories >> key.category() & 1) != 0; }
  Found lookUp(Key key, SyntaxId at) {
    const uint32_t binding = key.isValue() ? facts(key.name()).binding : 0;
    if (binding > context_.firstBinding) return {bindings_[binding - 1].entity};
    return isDeclared(key) ? lookUpInScopes(key, at) : Found();
  }
  Found lookUpName(SyntaxId name, Key key) {
    return syntax_[name].kind == SyntaxKind::Qualified ? lookUpQualified(name, key) : lookUp(key, name);
  }
  bool complete(TypeId type, SyntaxId at) { return types_[type].traits.has(Trait::Complete) || completeAnew(type, at); }
  const GenericParameter& genericParameter(TypeId parameter) const {
    return program_.genericParameters[GenericParameterId(types_[parameter].id)];
  }
  bool hasBody(const Struct& structure) const { return syntax_.structure(structure.syntax).members != SyntaxId::None; }
  bool hasBody(const Function& function) const { return syntax_.function(function.syntax).body != SyntaxId::None; }

  // Nodes.
  const Node& node(NodeId id) const { return program_.nodes[id]; }
  TypeId typeOf(NodeId id) const { return program_.typeOf(id); }
  bool failed(NodeId id) const { return typeOf(id) == TypeId::Error; }

  bool isLiteral(NodeId id) const { return node(id).flags.has(NodeFlag::Literal); }
  bool isArithmetic(NodeId value) const { return isNumeric(types_.underlying(typeOf(value))); }
  Numeric arithmeticType(NodeId value) const { return numericOf(types_.underlying(typeOf(value))); }
  NodeId convert(NodeId value, TypeId to) { return typeOf(value) == to ? value : convertAnew(value, to); }
  TypeId resolveType(SyntaxId type) { return resolveWrittenType(type).type; }
  NodeId makeScalar(TypeId type, SyntaxId at, uint64_t value) { return makeConstant(type, at, {&value, 1}); }
  template <class Payload = uint32_t>
  NodeId make(NodeKind kind, TypeId type, SyntaxId at, std::initializer_list<NodeId> children = {},
              Payload payload = {}) {
    return makeNode(kind, type, at, {children.begin(), children.size()}, uint32_t(payload));
  }

  // nodes.cpp
  bool anyFailed(std::span<const NodeId> nodes) const;
  NodeId makeNode(NodeKind kind, TypeId type, SyntaxId at, std::span<const NodeId> children, uint32_t payload = 0);
  void checkLogicalMode(const Node& made);
  NodeId makeConstant(TypeId type, SyntaxId at, std::span<const uint64_t> scalars);
  NodeId makeCall(FunctionId function, SyntaxId at, std::span<const NodeId> arguments);
  NodeId makeGlobal(GlobalId global, SyntaxId at);
  NodeList placeholdersFor(const Function& function, SyntaxId at);
  NodeId copyAt(NodeId original, SyntaxId at);
  RegionId closeRegion(uint32_t firstWrite, Hint hint = Hint::None);
  void use(FunctionId function, SyntaxId at);
  Range<Use> takeUses();

  // check.cpp
  void declareAll(SyntaxId list, ScopeId scope, Entities& declared);
  void declare(SyntaxId declaration, ScopeId scope, Entities& declared);
  void define(Entity entity);
  void declareNamespace(SyntaxId declaration, ScopeId scope, Entities& declared);
  ScopeId importName(SyntaxId qualified, ScopeId scope);
  void declareUsing(SyntaxId declaration, ScopeId scope);
  void checkStaticAssert(SyntaxId declaration);
  void checkWantedBodies();
  void noteInstantiation();

  // scopes.cpp
  ScopeId makeScope(ScopeId parent);
  NameId intern(std::string_view text);
  void put(ScopeId scope, Key key, Entity entity);
  bool introduce(ScopeId scope, Key key, EntityKind kind, uint32_t id, SyntaxId at);
  void reportRedefinition(SyntaxId at, TokenId earlier);
  void noteDeclaration(TokenId name, const char* which);
  void bindLocal(SyntaxId declaration, EntityKind kind, uint32_t id);
  Entity findOwn(ScopeId scope, Key key) const;
  Found findIn(ScopeId scope, Key key);
  Found findMember(TypeId structure, Key key);

  Found lookUpInScopes(Key key, SyntaxId at);
  Found lookUpQualified(SyntaxId name, Key key);
  ScopeId resolveQualifier(SyntaxId qualifier, TypeId& structure);

  // unknown_names.cpp
  template <class Predicate>
  void considerNames(Suggester& suggester, const Predicate& isVisible);
  NodeId reportUndeclared(SyntaxId name, std::string_view what);
  NodeId reportNoMember(TypeId type, NameId name, SyntaxId at);
  NodeId reportNoMethod(TypeId type, NameId name, SyntaxId at);

  // unsupported.cpp
  bool deferIfUnsupported(SyntaxId name);
  bool inheritUnsupported(SyntaxId declaration);
  NodeId deferUnsupported(SyntaxId at, std::string_view feature);

  // type_syntax.cpp
  WrittenType resolveWrittenType(SyntaxId type);
  WrittenType resolveDeclaredType(SyntaxId declaration, SyntaxId type);
  WrittenType resolveVariableType(SyntaxId variable);
  WrittenType resolveNamedType(SyntaxId name, const Found& found, std::optional<std::span<const SyntaxId>> arguments);
  TypeId withoutArguments(TypeId type, SyntaxId name, std::span<const SyntaxId> arguments);
  TypeId builtInNumeric(NameId name);
  bool isBuiltInType(NameId name);
  WrittenType resolveBuiltInType(SyntaxId name, std::span<const SyntaxId> arguments);
  WrittenType resolveResourceType(Resource kind, SyntaxId name, std::span<const SyntaxId> arguments);
  void defineTypedef(TypedefId id);
  WrittenType resolveTypedef(TypedefId id, SyntaxId at, std::span<const SyntaxId> arguments);
  bool namesType(SyntaxId syntax);
  TypeId makeArray(TypeId element, TypeId length, SyntaxId at);
  TypeId makeShape(TypeId scalar, TypeId sizes, SyntaxId at);
  TypeId limitDepth(TypeId type, SyntaxId at);
  void reportCycle(SyntaxId declaration);

  // records.cpp
  void declareStruct(SyntaxId declaration, ScopeId scope, Entities& declared);
  void resolveStruct(StructId id);
  void resolveSpecialization(Struct& declaration, const Struct& primary);
  void defineStruct(StructId id);
  TypeId structType(StructId primary, SyntaxId at, std::span<const SyntaxId> arguments);
  bool serves(const Struct& declaration, TypeId arguments, Bindings& bindings);
  void chooseSpecialization(TypeId structure, Record& record);
  Record& open(TypeId structure);
  TypeId patternOf(TypeId structure);
  Bindings memberBindings(TypeId structure);
  void declareMembers(TypeId structure, Record& record);

  // outer_members.cpp
  void declareOuterMember(SyntaxId declaration, ScopeId scope);
  OuterMember resolveOuterMember(OuterMemberId id);
  void adoptOuterMembers(TypeId structure, ScopeId members);
  void adoptOuterMember(SyntaxId member, ScopeId members, ScopeId scope);

  // fields.cpp
  bool isField(SyntaxId member) const;
  void resolveFields(TypeId structure, Record& record, SyntaxId at);
  Field resolveField(SyntaxId declaration);
  void layOutFields(TypeId structure, std::vector<Field>& fields, SyntaxId at);

  // completion.cpp
  bool completeAnew(TypeId id, SyntaxId at);
  bool completeStruct(TypeId structure, SyntaxId at);
  TypeId reportUndefined(TypeId structure, SyntaxId at);
  bool completeArray(TypeId array, SyntaxId at);
  bool checkElementType(TypeId resource, SyntaxId at);
  void finishType(TypeId id, Extent extent, Flags<Trait> traits, uint32_t depth, SyntaxId at);
  TypeId objectType(TypeId type, SyntaxId at);
  void forbidReferences(TypeId type, SyntaxId at, const char* holder);
  void runPendingChecks();
  void noteReferenceChain(const PendingCheck& check);
  void noteTypedefs(SyntaxId written, ScopeId scope);

  // enums.cpp
  void declareEnum(SyntaxId declaration, ScopeId scope, Entities& declared);
  TypeId resolveEnum(EnumId id);
  bool isScopedEnum(TypeId type) const;

  // attributes.cpp
  AttributesId resolveAttributes(SyntaxId annotations);
  void applyAttribute(SyntaxId attribute, Attributes& attributes);
  void forbidModifiers(SyntaxId declaration, Modifiers forbidden, const char* what);
  void warnOfAttribute(SyntaxId attribute);
  void applyRegister(SyntaxId annotation, Attributes& attributes);
  uint32_t attributeNumber(SyntaxId attribute, size_t position);
  Hint resolveHint(SyntaxId attributes);

  // globals.cpp
  void declareGlobal(SyntaxId declaration, ScopeId scope, GlobalId buffer, Entities& declared);
  GlobalId makeBuffer(SyntaxId at, NameId name, Resource kind);
  void declareBuffer(SyntaxId declaration, ScopeId scope, Entities& declared);
  void resolveGlobal(GlobalId id);
  void classifyGlobal(GlobalId id, SyntaxId initializer);
  TypeId withHostLength(TypeId type);
  void makeGroupShared(Global& global, SyntaxId initializer);
  void initializeGlobal(Global& global, SyntaxId written);
  void defineStaticMember(SyntaxId declaration);
  void reportNothingToDefine(SyntaxId definition);
  void finishBuffers();

  // locals.cpp
  LocalId addLocal(NameId name, TypeId type, Modifiers modifiers);
  NodeId declareLocal(SyntaxId declaration);
  NodeId declareStaticLocal(SyntaxId declaration, WrittenType written);

  // functions.cpp
  FunctionId addFunction(SyntaxId declaration, ScopeId scope);
  bool isSpecialization(SyntaxId function) const;
  void declareFunction(SyntaxId declaration, ScopeId scope, Entities& declared);
  void addOverload(FunctionId id);
  void resolveOverloads(FunctionId latest);
  void resolveSignature(FunctionId id);
  void readSignature(Function& function);
  TypeId signatureOf(const Function& function);
  void shareDefaults(const Function& a, const Function& b);
  void mergeRedeclaration(FunctionId id);
  void defineFunction(FunctionId id);
  void checkDefaults(const Function& function);
  void defineSpecialization(FunctionId id);
  void checkBody(FunctionId id);
  uint32_t startBody(FunctionId id);
  void finishBody(Function& function, NodeId body, uint32_t firstNode);
  void checkEntryPointInterface(const Function& function);

  // overload_index.cpp
  void fileOverload(FunctionId id);
  FunctionId earlierDeclaration(FunctionId id);
  bool declareTheSame(const Function& a, const Function& b);
  FunctionId exactOverload(const Function& latest, const CallSite& call);
  Range<FunctionId> overloadsAbout(FunctionId latest, StructId subject);
  SmallVector<FunctionId> overloadsForSubject(FunctionId latest, const CallSite& call);

  // operator_rules.cpp
  void checkOperatorDeclaration(FunctionId id, std::span<const FunctionId> siblings);
  const char* brokenOperatorRule(const Function& function);
  void warnIfHidden(FunctionId id);
  void checkSetter(const Function& setter, std::span<const FunctionId> siblings);

  // generics.cpp
  void resolveGenerics(Declaration& declaration, SyntaxId parameters);
  TypeId constantParameterType(SyntaxId written);
  void bindGeneric(ScopeId scope, NameId name, TypeId parameter, TypeId argument, SyntaxId at);
  NodeId genericValue(TypeId argument, TypeId type, SyntaxId at);
  ScopeId bindGenerics(const Declaration& declaration, TypeId arguments);
  TypeId constantArgument(SyntaxId written);
  TypeId resolveGenericArgument(SyntaxId argument);
  TypeId resolveGenericArguments(std::span<const SyntaxId> arguments);
  TypeId fitArgument(TypeId parameter, TypeId argument);
  TypeId checkArgument(TypeId parameter, TypeId argument, SyntaxId at);
  TypeId defaultArgument(const Bindings& bindings, size_t position, SyntaxId at);
  TypeId completeArguments(const Declaration& declaration, SyntaxId at, std::span<const SyntaxId> arguments);
  TypeId reportArgumentCount(SyntaxId name, size_t wanted, size_t given);
  Bindings bindingsFor(TypeId parameters, TypeId arguments = TypeId::None) const;
  TypeId substitute(TypeId id, const Bindings& bindings, SyntaxId at);
  bool unify(TypeId pattern, TypeId actual, Bindings& bindings);
  bool mayUnify(TypeId a, TypeId b);
  void collectParameters(TypeId type, TypeList& parameters);

  // instances.cpp
  void countInstance(TypeId arguments, SyntaxId at);
  FunctionId instantiate(FunctionId origin, TypeId arguments, SyntaxId at);
  void copyBody(FunctionId id);
  NodeId copyNode(NodeId original, const Bindings& bindings);
  FunctionId copyCallee(FunctionId callee, const Bindings& bindings, SyntaxId at);
  GlobalId copyGlobal(GlobalId global, const Bindings& bindings);

  // protocols.cpp
  ProtocolId resolveProtocolName(SyntaxId name);
  TypeId makeSelfParameter(NameId name, ProtocolId protocol);
  void inheritRequirements(ProtocolId base, std::vector<FunctionId>& requirements);
  void resolveProtocol(ProtocolId id);
  ProtocolId builtInProtocol(std::string_view text);
  FunctionId missingRequirement(TypeId type, ProtocolId protocol, SyntaxId at);
  bool conforms(TypeId argument, TypeId parameter, SyntaxId at);
  bool checkConformance(TypeId argument, TypeId parameter, SyntaxId at);
  void noteNonConformance(TypeId argument, TypeId parameter, SyntaxId at);
  NodeId applyRequirement(const Function& requirement, std::span<const NodeId> operands, SyntaxId at);
  void buildWitness(FunctionId id);

  // overloads.cpp
  void addOverloads(const Found& found, uint32_t distance, Candidates& candidates, const CallSite* call = nullptr);
  Candidates visibleCandidates(const CallSite& call);
  void addScopedCandidates(const CallSite& call, Candidates& candidates);
  FunctionId deduce(const CallSite& call, Candidate& candidate);
  void consider(const CallSite& call, Candidate& candidate, bool byLayout);
  bool passesTo(const Candidate& from, const Candidate& to, const CallSite& call);
  Choice choose(const CallSite& call, Candidates& candidates, bool byLayout = false);
  bool isAbove(const Candidate& candidate, SyntaxId at) const;
  Choice chooseAmong(const CallSite& call, Candidates& candidates, uint32_t distance, bool below);
  int breakTie(const Candidate& a, const Candidate& b);
  TypeId argumentTypes(std::span<const NodeId> arguments);
  NodeId reportNoMatch(const CallSite& call, const Candidates& candidates, Choice choice);
  void noteRejection(const CallSite& call, const Candidate& candidate);

  // calls.cpp
  NodeId checkCall(SyntaxId at);
  NodeList checkArguments(std::span<const SyntaxId> written, CallSite& call);
  Callee classifyCallee(SyntaxId callee);
  NodeId invoke(NodeId object, CallSite call);
  NodeId callNamed(SyntaxId name, const CallSite& call);
  NodeId callQualified(SyntaxId name, const CallSite& call);
  NodeId callMethod(NodeId object, SyntaxId member, const CallSite& call);
  NodeId callMemberOperator(NodeId object, const CallSite& call);
  NodeId callBest(const CallSite& call, const Found& overloads, NodeId object = NodeId::None);
  NodeId finishCall(const CallSite& call, const Candidate& chosen, NodeId object = NodeId::None);
  NodeId defaultValue(const Function& function, const Parameter& parameter, SyntaxId at);
  NodeId passObject(NodeId object, const Candidate& method, const CallSite& call);
  bool mayWrite(FunctionId function) const;
  NodeId outArgument(NodeId place, TypeId type);

  // builtin_calls.cpp
  const IntrinsicInfo* findIntrinsic(NameId name);
  NodeId callIntrinsic(const IntrinsicInfo& first, const CallSite& site);
  NodeId reportBadArguments(const BuiltInCall& call);
  bool inferCommonType(BuiltInCall& call);
  TypeId slotType(const BuiltInCall& call, Slot slot);
  NodeId applySignature(const BuiltInCall& call);
  NodeId atomicPlace(NodeId place);
  NodeId checkMul(const BuiltInCall& call);
  NodeId checkUniformLoad(const BuiltInCall& call);
  NodeId makeIntrinsic(Intrinsic intrinsic, TypeId type, SyntaxId at, std::span<const NodeId> arguments);

  // resource_methods.cpp
  NodeId callResourceMethod(NodeId resource, const CallSite& site);
  TypeId resourceSlotType(TypeId resource, char letter);
  NodeId callByteAtomic(NodeId buffer, const CallSite& site);
  NodeId checkDimensions(const BuiltInCall& call);

  // expressions.cpp
  NodeId expression(SyntaxId at);
  NodeId operandIf(bool runs, SyntaxId at);
  NodeId reportNotAValue(SyntaxId at);
  NodeId condition(SyntaxId at);
  NodeId number(SyntaxId at);
  NodeId numberAnew(SyntaxId at);
  NodeId literal(Scalar scalar, uint64_t value, SyntaxId at);
  NodeId integerLiteral(uint64_t value, bool negative, SyntaxId at);
  NodeId name(SyntaxId at);
  Entity leakedLocal(SyntaxId name);
  NodeId entityValue(const Found& found, SyntaxId at);
  NodeId globalValue(GlobalId id, TypeId owner, SyntaxId at);
  TypeId deduced(TypeId type, SyntaxId name);
  NodeId thisObject(SyntaxId at);
  NodeId reportNoObject(SyntaxId at);
  NodeId conditional(SyntaxId at);
  NodeId sizeOf(SyntaxId at);

  // operators.cpp
  NodeId prefix(SyntaxId at);
  NodeId unary(TokenKind token, NodeId operand, SyntaxId at);
  NodeId binary(SyntaxId at);
  NodeId binary(TokenKind token, NodeId left, NodeId right, SyntaxId at);
  NodeId builtInBinary(TokenKind token, NodeId left, NodeId right, SyntaxId at);
  NodeId foldLiterals(Intrinsic operation, Scalar scalar, NodeId left, NodeId right, SyntaxId at);
  NodeId logical(NodeId left, NodeId right, uint32_t firstWrite, SyntaxId at);
  NodeId overloadedOperator(TokenKind token, std::span<const NodeId> operands, SyntaxId at);
  NodeId enumOperator(TokenKind token, std::span<const NodeId> operands, SyntaxId at);
  NodeId reportBadOperands(TokenKind token, std::span<const NodeId> operands, SyntaxId at);
  NodeId assignment(SyntaxId at);
  NodeId assign(NodeId place, NodeId value, SyntaxId at);
  NodeId update(NodeId place, NodeId operand, NodeId result, SyntaxId at);
  NodeId step(SyntaxId at);
  NodeId stepped(TokenKind token, NodeId old, SyntaxId at);

  // conversions.cpp
  bool literalFits(NodeId literal, Scalar scalar) const;
  Scalar commonScalar(std::span<const NodeId> operands) const;
  static std::optional<Numeric> commonShape(Numeric a, Numeric b);
  TypeId commonType(NodeId left, NodeId right) const;
  uint64_t conversionCost(NodeId value, TypeId to);
  uint64_t conversionCost(TypeId from, TypeId to);
  uint64_t copyBackCost(TypeId place, TypeId parameter, bool alsoIn);
  bool haveSameLayout(TypeId a, TypeId b);
  NodeId convertAnew(NodeId value, TypeId to);
  NodeId convertNumeric(NodeId value, TypeId to, SyntaxId at);
  NodeId toCondition(NodeId value);
  bool derivesFrom(TypeId structure, TypeId base);
  NodeId toBase(NodeId object, TypeId base);
  NodeId unwrapBuffer(NodeId value);

  // constructors.cpp
  NodeId castExpression(SyntaxId at);
  NodeId construct(TypeId type, std::span<const NodeId> arguments, SyntaxId at);
  NodeId cast(NodeId value, TypeId type, SyntaxId at);
  NodeId callCastOperator(TypeId type, std::span<const NodeId> arguments, SyntaxId at);
  NodeId initializer(SyntaxId at, TypeId& type);
  void flattenBraces(SyntaxId braces, NodeList& items);
  bool holdsOnlyNumbers(TypeId type) const;
  uint64_t countScalars(std::span<const NodeId> items) const;
  uint32_t countWords(TypeId id);
  NodeId assemble(TypeId type, std::span<const NodeId> items, SyntaxId at);
  NodeId reportScalarCount(TypeId type, uint64_t wanted, uint64_t given, SyntaxId at);
  bool leavesMatch(TypeId type, std::span<const NodeId> items, SyntaxId at);
  void collectLeaves(TypeId id, TypeList& leaves);

  // members.cpp
  NodeId memberObject(SyntaxId at);
  NodeId member(NodeId object, NameId name, SyntaxId at);
  NodeId field(NodeId object, uint32_t position, SyntaxId at);
  uint32_t knownVectorSize(TypeId type) const;
  NodeId swizzle(NodeId object, NameId name, SyntaxId at);
  NodeId subscript(SyntaxId at);
  NodeId subscript(NodeId object, NodeId index, SyntaxId at);
  TypeId elementType(TypeId id);
  NodeId texel(NodeId image, NodeId position, NodeId level, SyntaxId at);
  void checkConstantIndex(NodeId object, NodeId index);
  NodeId accessor(NodeId object, NameId name, NodeId index, SyntaxId at);
  NodeId callAnder(NodeId object, NameId name, NodeId index, SyntaxId at);
  NodeId callGetter(NodeId object, NameId name, NodeId index, SyntaxId at);

  // places.cpp
  NodeId wholeOf(NodeId place) const;
  NodeId rootOf(NodeId place) const;
  std::optional<Space> spaceOf(NodeId place) const;
  bool mayBeReference(const Node& root) const;
  const char* obstacle(NodeId place, Access access) const;
  void mark(NodeId place, Access access);
  bool demand(NodeId place, Access access);
  bool resolveSetter(NodeId accessor);
  NodeId addressOf(NodeId place, SyntaxId at);
  NodeId arrayRefOf(NodeId operand, SyntaxId at);
  NodeId dereference(NodeId pointer, SyntaxId at);

  // constants.cpp
  bool evaluate(NodeId value, Scalars& result);
  bool evaluatePart(NodeId part, Scalars& result);
  bool evaluateIntrinsic(NodeId call, Scalars& result);
  bool evaluateAssembly(NodeId value, Scalars& result);
  std::optional<uint64_t> evaluateScalar(NodeId value);
  NodeId folded(NodeId value);
  bool isSettled(NodeId value) const;
  std::optional<uint64_t> integerConstant(NodeId value);
  NodeId reportNotConstant(SyntaxId at);

  // statements.cpp
  NodeId statement(SyntaxId at, Hint hint = Hint::None);
  NodeId scopedStatement(SyntaxId at);
  NodeId block(SyntaxId at);
  void localDeclaration(SyntaxId at);
  NodeId controlValue(SyntaxId at);
  NodeId ifStatement(SyntaxId at, Hint hint);
  NodeId loop(SyntaxId at, Hint hint);
  NodeId jump(SyntaxId at);
  NodeId returnStatement(SyntaxId at);

  // switches.cpp
  NodeId switchStatement(SyntaxId at, Hint hint);
  void switchBody(SyntaxId block, Cases& cases);
  void closeSection(Cases& cases, SyntaxId at);
  void hoist(NodeId statement, Cases& cases);
  NodeId caseLabel(SyntaxId label, Cases& cases);
  NodeId reportRepeatedCase(SyntaxId label);

  // call_graph.cpp
  bool checkCallGraph();
  void shareObjects(Function& caller, NodeId within);

  Program& program_;
  SyntaxTree& syntax_;
  Types& types_;
  const LanguageOptions& options_;
  Diagnostics& diagnostics_;
  const Limits& limits_;

  Context context_;
  uint32_t depth_ = 0;
  size_t steps_ = 0;
  uint32_t suggestions_ = 0;
  NodeId errorNode_;
  SmallVector<LocalBinding, 32> bindings_;
  SmallVector<Leaked> leaked_;  // Of the `for` loops that have ended in the open blocks.
  uint32_t blockStart_ = 0;     // The first binding of the innermost block.
  SmallVector<Local, 32> locals_;
  SmallVector<Use, 32> uses_;
  PlainVector<NodeId> statements_;
  std::vector<Need> wanted_;
  uint32_t instantiating_ = kUnset;  // In wanted_.
  SmallVector<Need> completing_;
  uint32_t instanceCount_ = 0;
  SmallVector<PendingCheck> pendingChecks_;
  FlatMap<FunctionId> conformance_;       // By type and protocol: the first requirement that is not met.
  FlatMap<bool> indirectWriters_;         // The functions that call one that may write.
  FlatMap<Range<FunctionId>> bySubject_;  // By latest overload and the struct that they take first.
  FlatMap<GlobalId> copiedGlobals_;       // By original and instance.
  GlobalId firstGlobal_;
  GlobalId looseUniforms_ = GlobalId::None;  // $Globals
};

}  // namespace shlc::sema
