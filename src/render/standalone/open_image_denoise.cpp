// The library is 50 MB, so it is loaded only when a picture needs it.
#include <OpenImageDenoise/oidn.h>

#include "base/log.h"
#include "base/system.h"
#include "render/standalone/guided_paths.h"
#include "render/standalone/standalone.h"

#define DAPPLE_OIDN(function) reinterpret_cast<decltype(&(function))>(denoiser_function(#function))

namespace dapple {
namespace {

void* denoiser_function(const char* name) {
    try {
        return library_function("libOpenImageDenoise.so.2", name);
    } catch (const Error& error) {
        fail("denoising needs Open Image Denoise 2 (conda-forge's openimagedenoise): {}", error.what());
    }
}

/// In place. Alpha stays as it is.
void denoise_on_host(Size size, std::span<vec4> colors, std::span<PixelGuide> guides) {
    const std::unique_ptr<OIDNDeviceImpl, void (*)(OIDNDevice)> device(DAPPLE_OIDN(oidnNewDevice)(OIDN_DEVICE_TYPE_CPU),
                                                                       DAPPLE_OIDN(oidnReleaseDevice));
    const auto throw_error = [&] {
        if (const char* message = nullptr; DAPPLE_OIDN(oidnGetDeviceError)(device.get(), &message) != OIDN_ERROR_NONE) {
            fail("Open Image Denoise failed: {}", message != nullptr ? message : "it gave no reason");
        }
    };
    throw_error();
    DAPPLE_OIDN(oidnSetDeviceBool)(device.get(), "setAffinity", false);  // The threads are shared with Embree
    DAPPLE_OIDN(oidnCommitDevice)(device.get());
    const std::unique_ptr<OIDNFilterImpl, void (*)(OIDNFilter)> filter(DAPPLE_OIDN(oidnNewFilter)(device.get(), "RT"),
                                                                       DAPPLE_OIDN(oidnReleaseFilter));
    throw_error();
    const auto share = [&](const char* name, void* first, std::size_t stride) {
        const auto set_image = DAPPLE_OIDN(oidnSetSharedFilterImage);
        set_image(filter.get(), name, first, OIDN_FORMAT_FLOAT3, size.width, size.height, 0, stride, 0);
    };
    share("color", colors.data(), sizeof(vec4));
    share("output", colors.data(), sizeof(vec4));
    share("albedo", &guides.front().albedo, sizeof(PixelGuide));
    share("normal", &guides.front().normal, sizeof(PixelGuide));
    DAPPLE_OIDN(oidnSetFilterBool)(filter.get(), "hdr", true);
    DAPPLE_OIDN(oidnCommitFilter)(filter.get());
    DAPPLE_OIDN(oidnExecuteFilter)(filter.get());
    throw_error();
}

}  // namespace

Picture open_image_denoise(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
                           const Picture& noisy) {
    constexpr int most_guide_samples = 32;
    // With the picture's own seed, so that the guides are of its first paths.
    const PathBudget budget{static_cast<uint>(std::min(settings.reference_samples, most_guide_samples)),
                            guiding_surfaces - 2, static_cast<uint>(settings.seed)};
    std::vector<PixelGuide> guides = graph.download(guided_paths(graph, world, frame, settings, budget).pixels);
    std::vector<vec4> colors = graph.download(noisy.pixels);
    if (!graph.is_rehearsing()) {
        for (PixelGuide& guide : guides) {
            guide.albedo = clamp(guide.albedo - ALBEDO_FLOOR * guide.coverage, 0.0F, 1.0F);
            guide.normal *= guide.coverage;
        }
        denoise_on_host(noisy.size, colors, guides);
        for (vec4& color : colors) {
            color = color.a > 0 ? max(color, 0.0F) : vec4(0);
        }
    }
    return {noisy.size, graph.upload(colors)};
}

}  // namespace dapple

#undef DAPPLE_OIDN
