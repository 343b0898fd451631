// Records values for the harness to compare. See ../README.md.
[[vk::binding(100)]] RWStructuredBuffer<uint> putWords;
[[vk::binding(101)]] cbuffer Hidden { bool alwaysTrue; }
static uint putCount;

void put(uint x) { putWords[putCount++] = x; }
void put(int x) { put(uint(x)); }
void put(bool x) { put(uint(x)); }
void put(float x) { put(asuint(x)); }
void put(uint64_t x) { put(uint(x)), put(uint(x >> 32)); }
void put(int64_t x) { put(uint64_t(x)); }
void put(double x) {
  uint low, high;
  asuint(x, low, high);
  put(low), put(high);
}
template <typename T, int n> void put(vector<T, n> x) { for (int i = 0; i < n; ++i) put(x[i]); }
template <typename T, int rows, int columns> void put(matrix<T, rows, columns> x) {
  for (int i = 0; i < rows; ++i) put(x[i]);
}
template <typename T, uint n> void put(T x[n]) { for (uint i = 0; i < n; ++i) put(x[i]); }

#ifdef FOLD
#define hide(x) (x)
#else
T hide<T>(T x) { return alwaysTrue ? x : T(); }
#endif
