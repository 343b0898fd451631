#include "naga.h"

#include <webgpu.h>

#include <string>

namespace shlc::bench {
namespace {

template <class Status, class Object>
void receive(Status /*status*/, Object object, WGPUStringView /*message*/, void* destination, void* /*unused*/) {
  *static_cast<Object*>(destination) = object;
}

void recordError(const WGPUDevice* /*device*/, WGPUErrorType /*type*/, WGPUStringView message, void* error,
                 void* /*unused*/) {
  static_cast<std::string*>(error)->assign(message.data, message.length);
}

// Null if there is none. wgpu-native answers each request before returning from it.
WGPUDevice openDevice(std::string& error) {
  WGPUAdapter adapter = nullptr;
  wgpuInstanceRequestAdapter(wgpuCreateInstance(nullptr), nullptr,
                             {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = receive, .userdata1 = &adapter});
  if (adapter == nullptr) return nullptr;
  const WGPUDeviceDescriptor descriptor{.uncapturedErrorCallbackInfo = {.callback = recordError, .userdata1 = &error}};
  WGPUDevice device = nullptr;
  wgpuAdapterRequestDevice(adapter, &descriptor,
                           {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = receive, .userdata1 = &device});
  return device;
}

}  // namespace

void timeNaga(benchmark::State& state, std::string_view wgsl) {
  static std::string error;
  static WGPUDevice device = openDevice(error);
  if (device == nullptr) return state.SkipWithError("wgpu-native found no device");

  error.clear();
  const WGPUShaderSourceWGSL source{.chain = {.sType = WGPUSType_ShaderSourceWGSL}, .code = {wgsl.data(), wgsl.size()}};
  const WGPUShaderModuleDescriptor descriptor{.nextInChain = &source.chain};
  while (state.KeepRunning()) {
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(device, &descriptor);
    state.PauseTiming();
    wgpuShaderModuleRelease(module);
    state.ResumeTiming();
    if (!error.empty()) return state.SkipWithError(error.c_str());
  }
}

}  // namespace shlc::bench
