// A sparse matrix, with eight entries in each row, times a vector.
#include "common.hlsli"

[numthreads(256, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  float sum = 0;
  for (uint i = 0; i < grid.side / 32; ++i) {
    const uint entry = 2 * id.x + i;
    sum += input[entry] * input[asuint(input[entry + grid.side]) % (grid.side * grid.side)];
  }
  output[id.x] = sum;
}
