// Compiles a string, and prints what reflection says of it.
#include <shlc/reflection.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  const char* text = "RWStructuredBuffer<int> data; [numthreads(8, 1, 1)] compute void fill() { data[0] = 1; }";
  const shlc_source source = {"fill.shlsl", text, strlen(text)};
  shlc_compiler* compiler = shlc_compiler_create();
  shlc_options* options = shlc_options_create();
  shlc_options_set_flag(options, SHLC_FLAG_REFLECT, true);
  shlc_result* result = shlc_compile(compiler, &source, 1, options);
  fputs(shlc_result_log(result, NULL), stderr);
  if (shlc_result_status(result) != SHLC_OK) return 1;

  const shlc_entry_point* entry = shlc_result_entry_points(result, NULL);
  printf("%08x %s %u %s\n", shlc_result_words(result, NULL)[0], entry->name, entry->group_size[0],
         entry->bindings->name);
  shlc_result_destroy(result);
  shlc_options_destroy(options);
  shlc_compiler_destroy(compiler);
  return 0;
}
