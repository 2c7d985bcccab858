#include "dapple/compare.h"

#include <fmt/format.h>

#include <future>

#include "bench_comparison.h"
#include "commands.h"
#include "output_files.h"

namespace dapple::cli {

void run(const CompareCommand& command) {
    if (std::error_code problem; std::filesystem::is_directory(command.image, problem)) {
        compare_runs(command.image, command.reference, command.error_map);
        return;
    }
    if (command.error_map) {
        if (image_kind(*command.error_map) != ImageKind::display) {
            throw UsageError("--output: the error map is written as .png or .jpg");
        }
        check_writable(*command.error_map);
    }
    std::future<AnyImage> reference = std::async(std::launch::async, read_image, command.reference);
    const AnyImage image = read_image(command.image);
    const Comparison result = compare_images(image, reference.get(), command.options);
    if (command.error_map) {
        write_image(*command.error_map, result.error_map);
    }
    const std::optional<double> light = result.light_error;
    if (command.json) {
        fmt::print(R"({{"flip": {:.6g}, "psnr": {:.6g}, "ssim": {:.6g}, "light_error": {}, "pixels": {}}}{})",
                   result.flip, result.psnr, result.ssim, light ? fmt::format("{:.6g}", *light) : "null",
                   result.measured_pixels, '\n');
    } else {
        fmt::print("FLIP         {:.4f}\nPSNR         {:.2f} dB\nSSIM         {:.4f}\nlight error  {}\n", result.flip,
                   result.psnr, result.ssim, light ? fmt::format("{:.2f}%", 100 * *light) : "none: no lit 6x6 block");
    }
}

}  // namespace dapple::cli
