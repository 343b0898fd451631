#include <width.hlsli>

RWStructuredBuffer<int> data;
[numthreads(WIDTH, 1, 1)] void main(uint i : SV_GroupIndex) { data[i] = VALUE; }
