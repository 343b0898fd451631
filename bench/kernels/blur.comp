// A five-by-five binomial blur.
#include "common.hlsli"

static const float weights[5] = {0.0625, 0.25, 0.375, 0.25, 0.0625};

[numthreads(16, 16, 1)] void main(uint3 group : SV_GroupID, uint3 local : SV_GroupThreadID) {
  const int2 cell = cellOf(group.x, local.xy);
  float sum = 0;
  for (int y = 0; y < 5; ++y) {
    for (int x = 0; x < 5; ++x) {
      const int2 near = clamp(cell + int2(x, y) - 2, 0, int(grid.side) - 1);
      sum += weights[x] * weights[y] * input[near.y * grid.side + near.x];
    }
  }
  output[cell.y * grid.side + cell.x] = sum;
}
