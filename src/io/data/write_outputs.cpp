#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/math.h"
#include "dapple/outputs.h"
#include "io/image/codecs.h"
#include "io/names.h"
#include "scene/context.h"

namespace dapple {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson rows_of(const dmat4& matrix) {
    return std::bit_cast<std::array<std::array<double, 4>, 4>>(transpose(matrix));
}

template <typename Pixel>
void add_layer(std::vector<ExrChannel>& channels, const std::vector<Pixel>& pixels, Size size,
               std::initializer_list<const char*> names) {
    if (pixels.empty()) {
        return;
    }
    if (pixels.size() != size.area()) {
        fail("{} values of {} do not fill {} x {}", pixels.size(), *names.begin(), size.width, size.height);
    }
    for (const auto* first = reinterpret_cast<const std::byte*>(pixels.data()); const char* name : names) {
        channels.push_back({name, first, sizeof(Pixel), std::is_integral_v<Pixel>});
        first += sizeof(Pixel) / names.size();
    }
}

std::vector<ExrChannel> data_channels(const Outputs& outputs) {
    std::vector<ExrChannel> channels;
    add_layer(channels, outputs.depth, outputs.size, {"Z"});
    add_layer(channels, outputs.normal, outputs.size, {"normal.X", "normal.Y", "normal.Z"});
    add_layer(channels, outputs.albedo, outputs.size, {"albedo.R", "albedo.G", "albedo.B"});
    add_layer(channels, outputs.motion, outputs.size, {"motion.X", "motion.Y"});
    add_layer(channels, outputs.instance_ids, outputs.size, {"id.instance"});
    add_layer(channels, outputs.material_ids, outputs.size, {"id.material"});
    add_layer(channels, outputs.class_ids, outputs.size, {"id.class"});
    return channels;
}

}  // namespace

void OutputOptions::add(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, bool OutputOptions::*>, 7> members{
        {{"radiance", &OutputOptions::radiance},
         {"display", &OutputOptions::display},
         {"depth", &OutputOptions::depth},
         {"normal", &OutputOptions::normal},
         {"albedo", &OutputOptions::albedo},
         {"motion", &OutputOptions::motion},
         {"ids", &OutputOptions::ids}}};
    for (const auto& [known, member] : members) {
        if (known == name) {
            this->*member = true;
            return;
        }
    }
    fail("there is no output '{}': choose from radiance, display, depth, normal, albedo, motion and ids", name);
}

std::string labels_json(const Outputs& outputs) {
    const dmat4 camera_from_world = to_glm(outputs.camera_from_world);
    OrderedJson camera{{"size", {outputs.size.width, outputs.size.height}}};
    if (const std::optional<Intrinsics>& lens = outputs.intrinsics) {
        camera["K"] = {{lens->fx, 0, lens->cx}, {0, lens->fy, lens->cy}, {0, 0, 1}};
        camera["distortion"] = lens->distortion;
    }
    camera["camera_from_world"] = rows_of(camera_from_world);

    OrderedJson labels{{"version", 1}, {"time", outputs.time}, {"camera", camera}};
    if (!outputs.instance_ids.empty()) {
        labels["classes"] = outputs.class_names;
        labels["materials"] = outputs.material_names;
        labels["objects"] = OrderedJson::array();
    }
    for (const SeenObject& object : outputs.objects) {
        labels["objects"].push_back(
            {{"id", object.id},
             {"name", object.name},
             {"class", object.class_id},
             {"pixels", object.pixels},
             {"box", object.box},
             {"world_from_object", rows_of(to_glm(object.world_from_object))},
             {"camera_from_object", rows_of(camera_from_world * to_glm(object.world_from_object))}});
    }
    return labels.dump(-1, ' ', false, OrderedJson::error_handler_t::replace) + "\n";  // A model's names may be Latin-1
}

std::vector<std::filesystem::path> output_files(const std::filesystem::path& picture, bool has_data) {
    std::vector files{picture};
    if (has_data) {
        files.push_back(std::filesystem::path(picture).replace_extension(".labels.json"));
        if (extension_of(picture) != ".exr") {
            files.push_back(std::filesystem::path(picture).replace_extension(".data.exr"));
        }
    }
    return files;
}

void write_outputs(const std::filesystem::path& picture, const Outputs& outputs) {
    const bool is_radiance = image_kind(picture) == ImageKind::radiance;
    const bool is_layered = extension_of(picture) == ".exr";
    std::vector<ExrChannel> channels = concerning(picture.string(), [&] { return data_channels(outputs); });
    const std::size_t pixels = is_radiance ? outputs.radiance.pixels.size() : outputs.display.pixels.size();
    if ((pixels == 0 || pixels != outputs.size.area()) && (!is_layered || channels.empty() || pixels != 0)) {
        fail("{}: it needs the output '{}'", picture.string(), is_radiance ? "radiance" : "display");
    }
    if (!channels.empty()) {
        const std::vector<std::filesystem::path> files = output_files(picture, true);
        const std::string labels = labels_json(outputs);
        write_file(files[1], {reinterpret_cast<const std::uint8_t*>(labels.data()), labels.size()});
        if (is_layered && pixels != 0) {
            channels.append_range(exr_channels(outputs.radiance));
        }
        write_file(is_layered ? picture : files[2], encode_exr_channels(outputs.size, channels));
        if (is_layered) {
            return;
        }
    }
    if (is_radiance) {
        write_image(picture, outputs.radiance);
    } else {
        write_image(picture, outputs.display);
    }
}

std::vector<ImageChannel> read_channels(const std::filesystem::path& file) {
    const std::vector<std::uint8_t> bytes = read_file(file);
    return concerning(file.string(), [&] { return decode_exr_channels(bytes); });
}

std::vector<std::uint8_t> png_bytes(const DisplayImage& image) {
    if (image.pixels.empty() || image.pixels.size() != image.size.area()) {
        fail("{} pixels do not fill {} x {}", image.pixels.size(), image.size.width, image.size.height);
    }
    return encode_png(image);
}

}  // namespace dapple
