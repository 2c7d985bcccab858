#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "dapple/renderer.h"

// Cameras and lists of views in JSON files, which docs/data-outputs.md describes.
namespace dapple {

struct CalibratedCamera {
    Intrinsics intrinsics;
    std::optional<Viewpoint> viewpoint;  ///< If the file gives a pose
};

CalibratedCamera read_opencv_camera(const std::filesystem::path& file);

/// Names in the file are the scene's. What a view leaves out comes from `usual`. If `texts` is given, it
/// gains each view's own JSON.
std::vector<ViewRequest> read_views(const std::filesystem::path& file, const Scene& scene, const Frame& usual,
                                    std::vector<std::string>* texts = nullptr);

}  // namespace dapple
