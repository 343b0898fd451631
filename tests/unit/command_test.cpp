// The command, run as a process.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "catch.h"
#include "sandbox.h"
#include "text.h"

namespace shlc::test {
namespace {

using Names = std::set<std::string>;

constexpr std::string_view kMagic = "\x03\x02\x23\x07";
constexpr const char* kPixel = "float4 main() : SV_Target { return 1; }\n";
constexpr const char* kBroken = "float4 main() : SV_Target { return missing; }\n";
constexpr const char* kAnyStage = "[numthreads(1, 1, 1)] void main() {}\n[numthreads(2, 1, 1)] void other() {}\n";

// What a script that must succeed prints.
std::string output(const Sandbox& box, const std::string& script) {
  const Finished finished = box.run(script);
  INFO(script << '\n' << finished.err);
  CHECK(finished.status == 0);
  return finished.out;
}

void checkRefused(const Sandbox& box, const std::string& script, const std::string& reason) {
  const Finished finished = box.run(script);
  INFO(script << '\n' << finished.err);
  CHECK(finished.status == 1);
  CHECK(contains(finished.err, reason));
}

}  // namespace

TEST_CASE("The command names its outputs as glslc does", "[command]") {
  const Sandbox box;
  for (const char* name : {"in/a.frag", "in/b.frag.hlsl", "in/c.hlsl"}) box.write(name, kPixel);
  output(box, "shlc in/a.frag && shlc -S in/a.frag && shlc -c in/a.frag in/b.frag.hlsl -fshader-stage=frag in/c.hlsl");
  CHECK(box.names() == Names{"in", "a.spv", "a.frag.spvasm", "a.frag.spv", "b.frag.spv", "c.spv"});
  CHECK(box.read("a.spv").starts_with(kMagic));
  CHECK(contains(box.read("a.frag.spvasm"), "OpEntryPoint Fragment"));
}

TEST_CASE("The command writes each kind of output to standard output", "[command]") {
  const Sandbox box;
  box.write("a.frag", kPixel);
  CHECK(output(box, "shlc -x hlsl -fshader-stage=fragment - -o - <a.frag").starts_with(kMagic));
  CHECK(output(box, "shlc -mfmt=num a.frag -o -").starts_with("0x07230203,0x00010000,"));
  CHECK(output(box, "shlc -mfmt=c --target-env=vulkan1.1 a.frag -o-").starts_with("{0x07230203,0x00010300,"));
  CHECK(contains(output(box, "shlc --emit-ir a.frag"), "function main("));
  CHECK(contains(output(box, "echo A B C | shlc -E -DA -D B=x=y -DC=3 -UC -"), "1 x=y C"));
  CHECK(output(box, "shlc --version").starts_with("shlc 0."));
  CHECK(contains(output(box, "shlc --help"), "  -fbounds=clamp|trap"));
  CHECK(box.names() == Names{"a.frag"});
}

TEST_CASE("The command takes the stage from a flag, then a pragma, then the name", "[command]") {
  const Sandbox box;
  box.write("plain.comp", kAnyStage);
  box.write("pragma.vert", std::string("#pragma shader_stage(compute)\n") + kAnyStage);
  box.write("flag.vert", std::string("#pragma shader_stage(fragment)\n") + kAnyStage);
  box.write("marked.shlsl", "[numthreads(1, 1, 1)] compute void work() {}\n");
  for (const char* arguments : {"plain.comp", "pragma.vert", "-fshader-stage=comp flag.vert", "marked.shlsl"}) {
    CHECK(contains(output(box, fmt::format("shlc -S -o - {}", arguments)), "OpEntryPoint GLCompute"));
  }
  checkRefused(box, "cp plain.comp a.geom && shlc a.geom", "the geometry stage is not supported");
  checkRefused(box, "shlc -fshader-stage=tesc plain.comp", "the tesscontrol stage is not supported");
}

TEST_CASE("An entry point applies to the files after it", "[command]") {
  const Sandbox box;
  for (const char* name : {"a.comp", "b.comp"}) box.write(name, kAnyStage);
  output(box, "shlc -S a.comp -fentry-point=other b.comp");
  CHECK(contains(box.read("a.comp.spvasm"), "LocalSize 1 1 1"));
  CHECK(contains(box.read("b.comp.spvasm"), "LocalSize 2 1 1"));
  CHECK(contains(output(box, "shlc -S -o - a.comp -fentry-point=other"), "LocalSize 2 1 1"));
}

TEST_CASE("Binding bases apply to one stage or to all", "[command]") {
  const Sandbox box;
  box.write("a.frag", "cbuffer C : register(b1) { float4 c; }\nfloat4 main() : SV_Target { return c; }\n");
  CHECK(contains(output(box, "shlc -S -o - -fubo-binding-base 10 a.frag"), "Binding 11\n"));
  CHECK(contains(output(box, "shlc -S -o - -fcbuffer-binding-base frag 20 a.frag"), "Binding 21\n"));
  CHECK(contains(output(box, "shlc -S -o - -fubo-binding-base vert 20 a.frag"), "Binding 1\n"));
}

TEST_CASE("Registers can be moved, and their letter can choose the base", "[command]") {
  const Sandbox box;
  box.write("a.frag", R"(StructuredBuffer<float> first : register(t1);
RWStructuredBuffer<float> second : register(u2, space3);
float main() : SV_Target { return first[0] + second[0]; })");
  const auto places = [&](const std::string& flags) {
    return output(box,
                  "shlc -S -o - " + flags + " a.frag | grep -E 'DescriptorSet|Binding' | awk '{print $4}' | xargs");
  };
  CHECK(places("-fresource-set-binding t1 4 44 u2 5 55 u1 6 66") == "4 44 5 55\n");
  CHECK(places("-fresource-set-binding vert t1 4 44 -fresource-set-binding frag u2 5 55") == "0 1 5 55\n");
  CHECK(places("-fssbo-binding-base 10 -ftexture-binding-base 20 -fuav-binding-base 30") == "0 11 3 12\n");
  CHECK(places("-fssbo-binding-base 10 -ftexture-binding-base 20 -fuav-binding-base 30 -fhlsl-iomap") == "0 21 3 32\n");
}

TEST_CASE("Each version of SPIR-V can be asked for", "[command]") {
  const Sandbox box;
  box.write("a.comp", "RWStructuredBuffer<int> b; [numthreads(1, 1, 1)] void main() { b[b[0]] = 1; }");
  for (int minor = 0; minor <= 6; ++minor) {
    const std::string words =
        output(box, fmt::format("shlc --target-spv=spv1.{} --target-env=vulkan1.1 -mfmt=num a.comp -o -", minor));
    CHECK(words.starts_with(fmt::format("0x07230203,0x00010{}00,", minor)));
  }
}

TEST_CASE("Debug information has each file, however long, and the line of each instruction", "[command]") {
  const Sandbox box;
  box.write("long.h", "// \xE9\r\n//" + std::string(300000, 'x') +
                          "\r#define THRICE(x) (x * 3)\nfloat f(float x) { return sin(x); }");
  box.write("a.frag", R"(#include "long.h"
#line 100
float main(float x : X, uint i : I) : SV_Target {
  float table[2]; table[i] = f(x);
  return THRICE(table[i / 2]);
})");
  const std::string text = output(box, "shlc -g -S a.frag -o -");
  CHECK(contains(text, "%1 = OpString \"a.frag\""));
  CHECK(contains(text, "return THRICE(table[i / 2]);"));
  CHECK(contains(text, "// ?"));
  CHECK(std::ranges::count(text, 'x') > 300000);
  CHECK(contains(text, "OpName %table"));
  const auto lineOf = [&](const char* opcode) { return text.substr(text.rfind("OpLine", text.find(opcode)), 12); };
  CHECK(lineOf(" Sin ") == "OpLine %2 4 ");
  CHECK(lineOf("OpFMul") == "OpLine %1 5 ");
}

TEST_CASE("Several files without -c make one module", "[command]") {
  const Sandbox box;
  box.write("lib.shlsl", "float4 white() { return 1; }\n");
  box.write("main.frag", "float4 main() : SV_Target { return white(); }\n");
  CHECK(output(box, "shlc lib.shlsl main.frag -o -").starts_with(kMagic));
  CHECK(contains(output(box, "shlc -S lib.shlsl main.frag -o -"), "OpEntryPoint Fragment"));
  checkRefused(box, "shlc -c main.frag", "main.frag:1:36: error: ");
}

TEST_CASE("Parallel compiles report in file order and go on after a failure", "[command]") {
  const Sandbox box;
  for (int i = 10; i < 40; ++i) box.write(fmt::format("{}.frag", i), i % 2 == 0 ? kBroken : kPixel);
  const Finished serial = box.run("shlc -c -j1 *.frag");
  const Finished parallel = box.run("rm *.spv && shlc -c -j 8 *.frag");
  CHECK(parallel.status == 1);
  CHECK(parallel.err.starts_with("10.frag:1:36: error: "));
  CHECK(parallel.err == serial.err);
  CHECK(box.names().size() == 45);
}

TEST_CASE("The command lists dependencies", "[command]") {
  const Sandbox box;
  box.write("a.frag", std::string("#include \"my $.h\"\n#include \"my $.h\"\n") + kPixel);
  box.write("my $.h", "");
  CHECK(output(box, "shlc -M a.frag") == "a.frag.spv: a.frag my\\ $$.h\n");
  CHECK(output(box, "shlc -MD a.frag -o x.spv && cat x.spv.d") == "x.spv: a.frag my\\ $$.h\n");
  CHECK(output(box, "shlc -c -MD -MF deps -MT '$(out)' a.frag && cat deps") == "$(out): a.frag my\\ $$.h\n");
  CHECK(box.names() == Names{"a.frag", "my $.h", "x.spv", "x.spv.d", "a.frag.spv", "deps"});
}

TEST_CASE("Includes are found as DXC finds them on Windows", "[command]") {
  const Sandbox box;
  box.write("src/main.hlsl", "#include \"SUB\\First.H\"\n#include <both.h>\n#include \"sub/../once.h\"\n");
  box.write("src/sub/first.h", "#include \"both.h\"\n#include \"once.h\"\n#include \"far.h\"\n");
  box.write("src/sub/both.h", "beside\n");
  box.write("src/both.h", "wrong\n");
  box.write("src/once.h", "#pragma once\nabove\n");
  box.write("lib/both.h", "angled\n");
  box.write("lib/far.h", "listed\n");
  CHECK(split(output(box, "shlc -E -I lib src/main.hlsl | grep -v '^#'"), " \n") ==
        std::vector<std::string>{"beside", "above", "listed", "angled"});
  checkRefused(box, "shlc -E src/main.hlsl", "src/sub/first.h:3:");
}

TEST_CASE("UTF-16 gives the same module as UTF-8", "[command]") {
  const Sandbox box;
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char c : std::string_view(kPixel)) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  box.write("plain.frag", kPixel);
  box.write("little.frag", little);
  box.write("big.frag", big);
  box.write("cut.frag", little + 'x');
  const std::string module = output(box, "shlc plain.frag -o -");
  CHECK(output(box, "shlc little.frag -o -") == module);
  CHECK(output(box, "shlc big.frag -o -") == module);
  checkRefused(box, "shlc cut.frag", "cannot read 'cut.frag'");

  using namespace std::string_literals;
  box.write("pair.frag", "\xFE\xFF\0\"\0\xE9\xD8\x3D\xDE\0\0/\0/\0\""s);
  CHECK(contains(output(box, "shlc -E pair.frag"), "\"\xC3\xA9\xF0\x9F\x98\x80//\""));
  box.write("lone.frag", "\xFE\xFF\0 \xD8\x3D"s);
  checkRefused(box, "shlc lone.frag", "cannot read 'lone.frag'");
}

TEST_CASE("A failure leaves the old output untouched", "[command]") {
  const Sandbox box;
  box.write("good.frag", kPixel);
  box.write("bad.frag", kBroken);
  box.write("out", "old");
  checkRefused(box, "shlc -MD bad.frag -o out", "bad.frag:1:36: error: ");
  CHECK(contains(box.run("(ulimit -f 0; shlc good.frag -o out) 2>&1 | cat").out, "cannot write 'out'"));
  CHECK(box.read("out") == "old");
  CHECK(box.names() == Names{"good.frag", "bad.frag", "out"});
}

TEST_CASE("Outputs go through links and into devices and pipes", "[command]") {
  const Sandbox box;
  box.write("a.frag", kPixel);
  CHECK(output(box, "ln -s real link && shlc a.frag -o link && test -L link && cat real").starts_with(kMagic));
  CHECK(output(box, "chmod 640 real && shlc a.frag -o link && ls -l real").starts_with("-rw-r-----"));
  CHECK(output(box, "mkfifo pipe; cat pipe & shlc a.frag -o pipe && wait && test -p pipe").starts_with(kMagic));
  CHECK(output(box, "echo first; shlc a.frag -o /dev/stdout").starts_with("first\n" + std::string(kMagic)));
  checkRefused(box, "shlc a.frag -o - >/dev/full", "No space left");
  checkRefused(box, "exec 3<>pipe 4>pipe 3<&-; shlc a.frag -o - >&4", "Broken pipe");
  checkRefused(box, "shlc a.frag -o nowhere/out", "cannot write 'nowhere/out'");
  checkRefused(box, "ln -s loop loop && shlc a.frag -o loop", "cannot write 'loop'");
}

TEST_CASE("Diagnostics and progress suit a terminal only on one", "[command]") {
  const Sandbox box;
  box.write("a.frag", kBroken);
  CHECK(!contains(box.run("TERM=xterm shlc a.frag").err, "\x1b["));
  CHECK(contains(box.run("shlc -fcolor-diagnostics a.frag").err, "\x1b["));

  box.write("b.frag", kPixel);
  const auto onTerminal = [&](const char* settings) {
    return box.run(fmt::format("TERM=xterm {} script -qc 'shlc -c a.frag b.frag' /dev/null", settings)).out;
  };
  CHECK(contains(onTerminal("NO_COLOR="), "\x1b[1;31merror: "));
  CHECK(contains(onTerminal("NO_COLOR=1"), "compiled 0 of 2\r\x1b[Ka.frag:1:36: error: "));
  CHECK(onTerminal("").ends_with("compiled 1 of 2\r\x1b[K"));
  CHECK(!contains(box.run("TERM=xterm shlc -c a.frag b.frag").err, "compiled"));
}

TEST_CASE("Diagnostics come as one JSON array", "[command]") {
  const Sandbox box;
  box.write("a.frag", std::string("#define M missing\n#warning \"\xFF\"\nfloat4 main() : SV_Target { return M; }\n"));
  box.write("b.frag", kPixel);
  const Finished finished = box.run("shlc -fdiagnostics-format=json -c a.frag b.frag none.frag");
  CHECK(finished.status == 1);
  const auto all = nlohmann::json::parse(finished.err);
  REQUIRE(all.size() == 3);
  CHECK(all[0]["severity"] == "warning");
  CHECK(all[1]["severity"] == "error");
  CHECK(all[1]["file"] == "a.frag");
  CHECK(all[1]["line"] == 1);
  CHECK(all[1]["begin"]["column"] == 11);
  CHECK(all[1]["end"]["column"] == 18);
  CHECK(all[1]["notes"][0]["line"] == 3);
  CHECK(contains(all[2]["message"].get<std::string>(), "cannot read 'none.frag'"));
  CHECK(box.run("shlc -fdiagnostics-format=json b.frag").err == "[]\n");
}

TEST_CASE("The command writes reflection beside the module", "[command]") {
  const Sandbox box;
  box.write("a.frag", kPixel);
  output(box, "shlc a.frag --reflect a.json");
  CHECK(nlohmann::json::parse(box.read("a.json"))["entryPoints"][0]["outputs"][0]["type"] == "float4");
  CHECK(box.read("a.spv").starts_with(kMagic));
}

TEST_CASE("The command verifies SPIR-V", "[command]") {
  const Sandbox box;
  box.write("a.comp", "RWStructuredBuffer<int> b; [numthreads(1, 1, 1)] void main() { b[b[0]] = 1; }");
  output(box, "shlc a.comp -o safe.spv && shlc -frobust-resources --target-env=vulkan1.3 a.comp -o trusting.spv");
  CHECK(output(box, "shlc --verify safe.spv && shlc --verify -frobust-resources safe.spv - <trusting.spv").empty());
  checkRefused(box, "shlc --verify safe.spv trusting.spv", "trusting.spv: %");
  checkRefused(box, "head -c 100 safe.spv | shlc --verify -", "invalid SPIR-V");
  checkRefused(box, "head -c 101 safe.spv | shlc --verify -", "not a whole number of words");
  checkRefused(box, "shlc --verify /dev/null", "invalid SPIR-V");
  CHECK(box.names() == Names{"a.comp", "safe.spv", "trusting.spv"});
}

TEST_CASE("shlc-run sets inputs by name and prints buffers", "[command]") {
  const Sandbox box;
  box.write("a.comp", R"(cbuffer Settings { float2x3 turn; float3 shift; }
[[vk::constant_id(0)]] const int scale = 1;
StructuredBuffer<float3> points;
RWStructuredBuffer<float3> moved;
[numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID) {
  moved[i] = float3(mul(turn, points[i]), 0) * scale + shift;
})");
  const std::string run = "shlc-run a.comp --set turn=1,2,3,4,5,6 --set points=1,0,0,0,0,1 --groups 2";
  CHECK(output(box, run) == "moved: 1 4 0 3 6 0\n");
  CHECK(output(box, run + " --set scale=-2 --set Settings.shift=0,0,0.5 --length moved=1") == "moved: -2 -8 0.5\n");
  checkRefused(box, run + " --set turns=1", "uses nothing named 'turns'");
  checkRefused(box, run + " --set scale=1.5", "'1.5' is not a number");
  checkRefused(box, run + " --set shift=1,2,3,4", "holds only 3 numbers");
}

TEST_CASE("shlc-run parts registers that collide, and refuses what the device cannot hold", "[command]") {
  const Sandbox box;
  box.write("a.comp", R"(struct Pushed { int terms[TERMS]; };
[[vk::push_constant]] Pushed pushed;
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> sums : register(u0, SPACE);
[numthreads(1, 1, 1)] void main() { sums[0] = given[1] + pushed.terms[0]; })");
  const std::string run = "shlc-run a.comp --set given=1,2 --set terms=40 --";
  CHECK(output(box, run + " -DTERMS=1 -DSPACE=space0") == "sums: 42\n");
  checkRefused(box, run + " -DTERMS=1 -DSPACE=space100000", "the set of 'sums' is 100000");
  checkRefused(box, run + " -DTERMS=1000 -DSPACE=space0", "the size of the push constants is 4000");
}

TEST_CASE("shlc-run draws a picture that it can read as a texture", "[command]") {
  const Sandbox box;
  box.write("draw.frag", "float4 main(float2 uv : TEXCOORD) : SV_Target { return float4(uv, BLUE, 1); }");
  box.write("read.comp", R"(Texture2D picture;
RWStructuredBuffer<uint4> texels;
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { texels[i] = round(picture[uint2(3 * i, i)] * 255); })");
  CHECK(output(box, "shlc-run draw.frag --size 4x2 -o b.png -- -DBLUE=2 && shlc-run read.comp --set picture=b.png") ==
        "texels: 32 64 255 255 223 191 255 255\n");
  checkRefused(box, "shlc-run read.comp --set picture=draw.frag", "cannot read 'draw.frag'");
}

TEST_CASE("A mistaken command line is refused with its reason", "[command]") {
  const Sandbox box;
  box.write("a.frag", kPixel);
  const std::pair<std::string, std::string> refusals[] = {
      {"", "no input files"},
      {"none.frag", "cannot read 'none.frag'"},
      {". -fshader-stage=frag", "cannot read '.'"},
      {"a.frag -fnonsense", "unknown option '-fnonsense'"},
      {"''", "cannot read ''"},
      {"'[a.frag]'", "cannot read './[a.frag]'"},
      {"a.frag -o ''", "invalid value '' for -o"},
      {"a.frag -cS", "unknown option '-cS'"},
      {"a.frag -o", "-o needs a value"},
      {"-fbounds= a.frag", "-fbounds needs a value"},
      {"a.frag -flogical=no", "-flogical takes no value"},
      {"-T ps_6_0 -E main -spirv a.frag", "'-T', which is DXC's; use -fshader-stage"},
      {"-E main a.frag -o a.spv", "-E NAME is -fentry-point=NAME"},
      {"a.frag -fbounds=none", "invalid value 'none' for -fbounds; the choices are clamp, trap"},
      {"a.frag -floop-limit=-1", "invalid value '-1' for -floop-limit"},
      {"a.frag --limit=colours=3", "invalid value 'colours=3' for --limit"},
      {"a.frag --target-env=opengl", "invalid value 'opengl' for --target-env"},
      {"a.frag --target-spv=spv1.7", "invalid value 'spv1.7' for --target-spv"},
      {"a.frag --target-spv=spv1.4 --target-env=webgpu", "does not apply to WebGPU"},
      {"a.frag -fresource-set-binding x1 0 0", "invalid value 'x1 0 0'"},
      {"-fresource-set-binding t1 0 a.frag", "invalid value 't1 0 a.frag'"},
      {"a.frag -fpreserve-bindings", "-fpreserve-bindings is not supported"},
      {"a.frag -x glsl", "-x glsl is not supported"},
      {"a.frag -S -mfmt=c", "-mfmt applies only"},
      {"a.frag -M -MD", "cannot be used together"},
      {"a.frag -MF x", "need -M or -MD"},
      {"a.frag --verify -o x", "--verify has no output"},
      {"a.frag -E --reflect x", "--reflect applies only"},
      {"-c a.frag b.frag --reflect x", "--reflect cannot serve several"},
      {"a.frag --reflect a.spv", "two outputs would both be written to 'a.spv'"},
      {"a.frag -MD -MF a.frag", "would overwrite the input"},
      {"a.frag -o ./a.frag", "would overwrite the input"},
      {"-c a.frag a.frag -o x", "-o cannot name"},
      {"-c a.frag ./a.frag", "would both be written to 'a.frag.spv'"},
  };
  for (const auto& [arguments, reason] : refusals) checkRefused(box, "shlc " + arguments, reason);
  CHECK(box.names() == Names{"a.frag"});
}

TEST_CASE("Flags of glslc that ask for nothing new change nothing", "[command]") {
  const Sandbox box;
  box.write("a.frag", kPixel);
  CHECK(output(box, "shlc -O -O0 -Os -flimit-file none -std=450 --target-spv=spv1.0 --no-validate a.frag -o -") ==
        output(box, "shlc a.frag -o -"));
}

}  // namespace shlc::test
