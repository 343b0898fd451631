// Catch2, version 2 or 3. Tests keep to what both have: TEST_CASE, SECTION, CHECK, REQUIRE, CAPTURE and their kin.
#pragma once

#if SHLC_CATCH_VERSION >= 3
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif
