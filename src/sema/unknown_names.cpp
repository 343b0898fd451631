// Reports a name that lookup did not find, with what it may have been meant to be.
#include "sema/checker.h"
#include "support/spelling.h"

namespace shlc::sema {
namespace {

std::string didYouMean(const Suggester& suggester) {
  return suggester.best().empty() ? "" : "; did you mean '" + std::string(suggester.best()) + "'?";
}

template <class Predicate>
void considerNames(const Names& names, Suggester& suggester, const Predicate& isVisible) {
  for (uint32_t index = 1; index < names.size(); ++index) {
    if (isVisible(NameId(index))) suggester.consider(names[NameId(index)]);
  }
}

}  // namespace

NodeId Checker::reportUndeclared(SyntaxId name, const char* what) {
  if (deferIfUnsupported(name)) return errorNode_;
  if (context_.quiet) return refuse();
  spend(name, syntax_.names.size());

  TypeId structure = TypeId::None;
  const bool isQualified = syntax_[name].kind == SyntaxKind::Qualified;
  const ScopeId scope = isQualified ? resolveQualifier(syntax_.child(name, 0), structure) : ScopeId::None;
  const auto finds = [&](Key key) { return bool(isQualified ? findIn(scope, key) : lookUp(key, name)); };
  const std::string_view text = syntax_.text(name);
  Suggester suggester(text);
  considerNames(syntax_.names, suggester, [&](NameId each) {
    return finds(Key::value(each)) || finds(Key::type(each)) || finds(Key::function(FunctionForm::Named, each));
  });

  std::vector<std::string> numericTypes;
  if (!isQualified) {
    for (const IntrinsicInfo& intrinsic : kIntrinsics) {
      if (intrinsic.resources.empty()) suggester.consider(intrinsic.name.view());
    }
    for (const ResourceInfo& resource : kResources) suggester.consider(resource.name.view());
    const std::string sizes(text.substr(std::min(text.find_first_of("1234"), text.size())));
    for (const char* scalar : {"float", "int", "uint", "bool", "half", "double"})
      numericTypes.push_back(scalar + sizes);
    for (const std::string& type : numericTypes) {
      if (readNumericName(type)) suggester.consider(type);
    }
  }

  const Entity below = isQualified ? Entity() : findOwn(ScopeId::File, Key::value(syntax_.name(name)));
  const bool isBelow = below && below.position > syntax_[name].token;
  error(name, {"undeclared", "undeclared {} '{}'{}"}, what, text, isBelow ? "" : didYouMean(suggester));
  if (isBelow) noteDeclaration(below.position, "a variable cannot be used above its declaration, and this one");
  return errorNode_;
}

NodeId Checker::reportNoMember(TypeId type, NameId name, SyntaxId at) {
  if (context_.quiet) return refuse();
  const bool isStruct = types_.kind(type) == TypeKind::Struct;
  Suggester suggester(syntax_.names[name]);
  if (isStruct) {
    spend(at, syntax_.names.size());
    considerNames(syntax_.names, suggester,
                  [&](NameId each) { return isDeclared(Key::value(each)) && findMember(type, Key::value(each)); });
  }
  const bool isMethod = isStruct && findMember(type, Key::function(FunctionForm::Named, name));
  return error(at, {"no-member", "'{}' has no member '{}'{}"}, type, name,
               isMethod                                 ? "; call the method with '()'"
               : types_.kind(type) == TypeKind::Pointer ? "; use '->' to follow a pointer"
                                                        : didYouMean(suggester));
}

NodeId Checker::reportNoMethod(TypeId type, NameId name, SyntaxId at) {
  if (context_.quiet) return refuse();
  const TypeKind kind = types_.kind(type);
  Suggester suggester(syntax_.names[name]);
  if (kind == TypeKind::Struct) {
    spend(at, syntax_.names.size());
    considerNames(syntax_.names, suggester, [&](NameId each) {
      const Key key = Key::function(FunctionForm::Named, each);
      return isDeclared(key) && findMember(type, key);
    });
  } else if (kind == TypeKind::Resource) {
    for (const IntrinsicInfo& row : kIntrinsics) {
      if (row.resources.has(types_[type].resource())) suggester.consider(row.name.view());
    }
  }
  return error(at, {"no-method", "'{}' has no method '{}'{}"}, type, name,
               kind == TypeKind::Pointer ? "; use '->' to follow a pointer" : didYouMean(suggester));
}

}  // namespace shlc::sema
