#include "catch.h"
#include "front_end.h"

namespace shlc::testing {
namespace {

// A node as its token, with its children after it in parentheses. None is left out.
std::string show(const SyntaxTree& tree, SyntaxId id) {
  std::string text(spelling(tree.token(id), tree.names));
  switch (tree[id].kind) {
    case SyntaxKind::Error: return "error";
    case SyntaxKind::List: text = ""; break;
    case SyntaxKind::Block: text = "block"; break;
    case SyntaxKind::Applied: text = "applied"; break;
    case SyntaxKind::Call: text = "call"; break;
    case SyntaxKind::Cast: text = "cast"; break;
    case SyntaxKind::Index: text = "index"; break;
    case SyntaxKind::ArrayType: text = "array"; break;
    case SyntaxKind::PointerType: text = fmt::format("pointer{}", int(tree[id].detail)); break;
    case SyntaxKind::ArrayRefType: text = fmt::format("reference{}", int(tree[id].detail)); break;
    default: break;
  }
  std::string children;
  for (const SyntaxId child : tree.children(id)) {
    const std::string shown = child == SyntaxId::None ? "" : show(tree, child);
    if (!shown.empty()) children.append(children.empty() ? "" : " ").append(shown);
  }
  if (tree[id].kind == SyntaxKind::List) return children;
  return children.empty() ? text : text + "(" + children + ")";
}

std::string declarations(std::string_view text) {
  FrontEnd run;
  const std::string shown = show(run.tree, run.parse(text));
  return run.reported().empty() ? shown : shown + "!" + run.reported();
}

// The statements of a function with the variables a and b, above the declarations of a type and two generics.
std::string statements(const std::string& text) {
  FrontEnd run;
  const SyntaxId module = run.parse("void f(int a, int b) {" + text + "} struct S { T get<T>(); } T id<T>(T x);");
  const std::string shown = show(run.tree, run.tree.function(run.tree.child(module, 0)).body);
  const std::string inside = shown.substr(6, shown.size() - 7);
  return run.reported().empty() ? inside : inside + "!" + run.reported();
}

TEST_CASE("Operators bind as in C") {
  CHECK(statements("a = b += a - b - 1 * 2 << 3;") == "=(a +=(b <<(-(-(a b) *(1 2)) 3)))");
  CHECK(statements("a ? 1 : b ? -*a++ : a->x[0], 2;") == ",(?(a 1 ?(b -(*(++(a))) index(x(a) 0))) 2)");
}

TEST_CASE("A name in parentheses is a cast only if it is a type") {
  CHECK(statements("(S) - a; (float2) - a; (a) - b; (other) - b;") ==
        "cast(S -(a)) cast(float2 -(a)) -(a b) -(other b)");
  CHECK(statements("{ S S; (S) - a; (S)0; } (S) - a;") == "block(S(S) -(S a) cast(S 0)) cast(S -(a))");
  CHECK(statements("(int[2])a; (const S)a;") == "cast(array(int 2) a) cast(const(S) a)");
}

TEST_CASE("Generic arguments are told from comparisons") {
  CHECK(statements("g(a < b, b > (a));") == "call(g <(a b) >(b a))");
  CHECK(statements("id<S>(a); a.get<S>(); a.x < b > (a);") ==
        "call(applied(id S) a) call(applied(get(a) S)) >(<(x(a) b) a)");
  CHECK(statements("A<B<int, (1 > 2)>> c;") == "c(applied(A applied(B int >(1 2))))");
  CHECK(statements("if (x < a && b > y);") == "if(&&(<(x a) >(b y)) block)");
}

TEST_CASE("Declarators are folded into types") {
  CHECK(declarations("int a[2][3]; int[2][3] b;") == "a(array(array(int 3) 2)) b(array(array(int 3) 2))");
  CHECK(declarations("thread device int** p; groupshared int[] r;") == "p(pointer0(pointer2(int))) r(reference1(int))");
  CHECK(declarations("groupshared int g[]; thread int[4]*[2] q;") ==
        "g(array(int)) q(array(pointer0(array(int 4)) 2))");
  CHECK(declarations("int* p;") == "error!pointer-without-space");
  CHECK(statements("int thread, sample; thread * sample;") == "thread(int) sample(int) *(thread sample)");
}

TEST_CASE("The semicolon after a struct is optional") {
  CHECK(declarations("struct A {} A g(); struct B {} a, b[2];") == "A g(A) B a(B(B)) b(array(B(B) 2))");
  CHECK(declarations("struct V<T, uint n>; struct V<T, 2> {}") == "V(T n(uint)) V(T T 2)");
}

TEST_CASE("Operators are declared in every form") {
  CHECK(declarations("bool operator<<T>(T); T operator<< <T>(T);") == "<(bool T T(T)) <<(T T T(T))");
  CHECK(declarations("operator<T> C<T>(); int operator.f=(); int operator&[]();") ==
        "operator(applied(C T) T) f(int) operator(int)");
}

TEST_CASE("What only the effect framework reads is dropped") {
  CHECK(declarations("float x : X < string n = \"a\"; > = 1; technique11 T { pass P { f(); } }") == "x(float 1 X)");
  CHECK(declarations("sampler s : register(ps_5_0, s0) = sampler_state { A = <b>; };") ==
        "s(sampler register(s0))!effect-state");
}

TEST_CASE("One mistake gives one error, and the rest is parsed") {
  CHECK(statements("int c = {1, +}; a = ; b;") == "c(int error) error b!expected-token expected-token");
  CHECK(statements("if (a +) b; else a; for (int i = 0; i <; ++i) b;") ==
        "if(error b a) for(i(int 0) error b)!expected-token expected-token");
  CHECK(statements("a = 1\nb = 2;") == "=(a 1) =(b 2)!expected-token");
  CHECK(statements("goto x; b;") == "error b!unsupported-syntax");
  CHECK(declarations("void f(int a b) { x; } int y; interface I { void f(); }; void g() { {") ==
        "f(void error error) y(int) error g(void block(block))!expected-token unsupported-interface expected-token");
}

TEST_CASE("A range takes in the parentheses that it needs") {
  FrontEnd run;
  const SyntaxId variable = run.tree.child(run.parse("#define N 2\nint x = (1 + N) * (N);"), 0);
  run.diagnostics.error(run.tree.range(run.tree.variable(variable).initializer), {"test", "here"});
  CHECK(run.rendered() == "main:2:17: error: here\nint x = (1 + N) * (N);\n        ~~~~~~~~^~~~~\n");
}

TEST_CASE("No tree is deeper than the limit on nesting") {
  for (const char* piece :
       {"(", "-", "a+", "a=", "a.", "a?a:", "(int)", "{", "if(a)a;else ", "id<", "struct A{", "a["}) {
    CAPTURE(piece);
    FrontEnd run;
    run.parse("T id<T>(T x); void f(int a) {" + repeat(piece, 1000) + "a" + repeat(">", 1000));
    CHECK(run.reported() == "limit-exceeded");
  }
}

}  // namespace
}  // namespace shlc::testing
