// Shows that shlc.h can be used from C.
#include <shlc/shlc.h>
#include <string.h>

uint32_t first_word_from_c(const char* text) {
  shlc_compiler* compiler = shlc_compiler_create();
  shlc_source source = {"example.shlsl", text, strlen(text)};
  shlc_result* result = shlc_compile(compiler, &source, 1, NULL);
  size_t count;
  const uint32_t* words = shlc_result_words(result, &count);
  const uint32_t first = count > 0 ? words[0] : 0;
  shlc_result_destroy(result);
  shlc_compiler_destroy(compiler);
  return first;
}
