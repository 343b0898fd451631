#include <shlc/shlc.hpp>

#include "allocation.h"
#include "catch.h"

namespace shlc::test {

TEST_CASE("Running out of memory at any allocation is an error that the compiler survives", "[api]") {
  const std::string text = R"(#define HALF(x) (x / 2)
#warning a diagnostic needs memory too
RWStructuredBuffer<uint> data;
[numthreads(1, 1, 1)] compute void main() { for (uint i = 0; i < data[0]; ++i) data[i] = HALF(i); })";
  const shlc_source source{"a", text.data(), text.size()};
  // SPIRV-Tools is built without exceptions, so it leaks what it holds when one passes through.
  const Options options = Options().flag(SHLC_FLAG_VALIDATE, false);

  size_t failures = 0;
  for (shlc_status status = SHLC_ERROR_MEMORY; status != SHLC_OK; ++failures) {
    CAPTURE(failures);
    Compiler compiler;
    {
      const AllocationLimit limit(failures);
      shlc_result* result = shlc_compile(compiler.get(), &source, 1, options.get());
      status = result != nullptr ? shlc_result_status(result) : SHLC_ERROR_MEMORY;
      shlc_result_destroy(result);
    }
    REQUIRE((status == SHLC_OK || status == SHLC_ERROR_MEMORY));
    REQUIRE(compiler.compile({"a", text}, options).status() == SHLC_OK);
  }
  CHECK(failures > 10);
}

}  // namespace shlc::test
