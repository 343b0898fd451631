// What every kernel is given: `side` squared numbers from 0 to 1 in each channel of a four-channel grid.
struct Grid {
  uint side;
};
[[vk::push_constant]] Grid grid;
[[vk::binding(0)]] StructuredBuffer<float> input;
[[vk::binding(1)]] RWStructuredBuffer<float> output;

// Each runs as 256 groups of 256 invocations, one for each cell. The z dimension only repeats that.
uint2 cellOf(uint group, uint2 within) { return uint2(group % 16, group / 16) * 16 + within; }
