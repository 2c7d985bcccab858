#include "io/gltf/document.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "base/files.h"
#include "base/parallel.h"
#include "io/gltf/uri.h"
#include "scene/context.h"

namespace dapple::gltf {
namespace {

constexpr auto supported_extensions = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",  // So that the image is reached, whose refusal says how to convert it
    "KHR_texture_transform",
    "MSFT_texture_dds",
});

// Returns the JSON text, and sets `binary` if the file is a GLB that has a binary chunk.
std::string_view open_container(Bytes bytes, Bytes& binary) {
    if (!as_text(bytes).starts_with("glTF")) {
        return as_text(bytes);
    }
    if (const auto version = read_at<std::uint32_t>(bytes, 4); version != 2) {
        fail("it is a GLB of version {}, and only version 2 is read", version);
    }
    const auto length = read_at<std::uint32_t>(bytes, 8);
    if (length > bytes.size()) {
        fail("it is truncated: its header says {} bytes, and it has {}", length, bytes.size());
    }
    constexpr std::size_t header_size = 12;
    constexpr std::size_t chunk_header_size = 8;
    ByteReader reader(bytes.first(length), header_size);
    std::string_view text;
    while (reader.rest().size() >= chunk_header_size) {
        const auto size = reader.read<std::uint32_t>();
        const std::string_view type = as_text(reader.take(4));
        const Bytes chunk = reader.take(size);
        if (type == "JSON" && text.empty()) {
            // Some writers pad with zeros where the format asks for spaces.
            text = as_text(chunk).substr(0, as_text(chunk).find_last_not_of('\0') + 1);
        } else if (type.starts_with("BIN") && binary.empty()) {
            binary = chunk;
        }
    }
    return text;
}

void check_requirements(const Json& root) {
    const std::string_view version = root["asset"]["version"].text();
    const std::string_view least = root["asset"]["minVersion"].text("2.0");
    if (version != "2" && !version.starts_with("2.")) {
        fail("it is glTF version {}, and only version 2 is read", version);
    }
    if (least != "2.0") {
        fail("it needs a reader of glTF version {}, and this one reads 2.0", least);
    }
    for (const Json& required : root["extensionsRequired"].items()) {
        if (!std::ranges::contains(supported_extensions, required.text())) {
            fail("it requires the extension {}, which is not supported", required.text());
        }
    }
}

Json meshopt_compression(const Json& object) {
    const Json ratified = object.extension("KHR_meshopt_compression");
    return ratified ? ratified : object.extension("EXT_meshopt_compression");
}

void apply_filter(const Json& filter, std::vector<std::uint8_t>& bytes, std::size_t count, std::size_t stride) {
    const std::string_view name = filter.text("NONE");
    const bool four_components = stride == 4 || stride == 8;
    if (name == "OCTAHEDRAL" && four_components) {
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (name == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (name == "EXPONENTIAL") {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (name == "COLOR" && four_components) {
        meshopt_decodeFilterColor(bytes.data(), count, stride);
    } else if (name != "NONE") {
        filter.refuse(fmt::format("is {}, which is no filter for a stride of {}", name, stride));
    }
}

}  // namespace

Document::Document(Bytes bytes, std::filesystem::path file)
    : file_(std::move(file)), tree_(open_container(bytes, binary_chunk_)) {
    check_requirements(tree_.root());

    const Json buffers = (*this)["buffers"];
    fetched_buffers_.resize(buffers.size());
    run_jobs(buffers.size(), [&](std::size_t index) {
        const Json buffer = buffers.at(index);
        if (buffer["uri"] && !meshopt_compression(buffer)["fallback"].flag()) {
            fetched_buffers_[index] = fetch(buffer["uri"]);
        }
    });

    const Json views = (*this)["bufferViews"];
    decompressed_views_.resize(views.size());
    run_jobs(views.size(), [&](std::size_t index) {
        if (const Json compression = meshopt_compression(views.at(index))) {
            decompressed_views_[index] = decompress(compression);
        }
    });
}

Bytes Document::view(const Json& reference) const {
    const Json views = (*this)["bufferViews"];
    const Json view = reference.item_of(views);
    return meshopt_compression(view) ? decompressed_views_[reference.index_in(views)] : buffer_range(view);
}

std::vector<std::uint8_t> Document::fetch(const Json& uri) const {
    const std::string_view text = uri.text();
    return concerning(uri.place(), [&] {
        std::vector<std::uint8_t> bytes =
            is_data_uri(text) ? decode_data_uri(text) : read_file(file_of_uri(text, file_.parent_path()));
        budget_.spend(bytes.size());
        return bytes;
    });
}

Bytes Document::buffer_range(const Json& range) const {
    const Json buffers = (*this)["buffers"];
    const std::size_t index = range["buffer"].index_in(buffers);
    const Bytes buffer = index == 0 && !buffers.at(0)["uri"] ? binary_chunk_ : fetched_buffers_[index];
    const std::uint64_t offset = range["byteOffset"].whole_number(0);
    const std::uint64_t length = range["byteLength"].whole_number();
    if (offset + length > buffer.size()) {
        range.refuse(fmt::format("ends at byte {}, but {} has {} bytes: it may be truncated", offset + length,
                                 buffers.at(index).place(), buffer.size()));
    }
    return buffer.subspan(offset, length);
}

std::vector<std::uint8_t> Document::decompress(const Json& compression) const {
    constexpr std::uint64_t largest_stride = 256;
    const Bytes source = buffer_range(compression);
    const std::string_view mode = compression["mode"].text();
    const std::uint64_t count = compression["count"].whole_number();
    const std::uint64_t stride = compression["byteStride"].whole_number();
    const bool attributes = mode == "ATTRIBUTES" && stride > 0 && stride % 4 == 0 && stride <= largest_stride;
    const bool indices = (stride == 2 || stride == 4) && (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
    if (count == 0 || (!attributes && !indices)) {
        compression.refuse(fmt::format("cannot have mode {}, count {} and stride {}", mode, count, stride));
    }
    // At its best, the format spends one byte on a block of 256 elements of four bytes.
    constexpr std::uint64_t best_ratio = 1024;
    if (count * stride > source.size() * best_ratio) {
        compression.refuse(fmt::format("claims {} bytes, which its {} cannot hold", count * stride, source.size()));
    }
    budget_.spend(count * stride);

    std::vector<std::uint8_t> bytes(count * stride);
    int problem = 0;
    if (attributes) {
        problem = meshopt_decodeVertexBuffer(bytes.data(), count, stride, source.data(), source.size());
    } else if (mode == "TRIANGLES") {
        problem = meshopt_decodeIndexBuffer(bytes.data(), count, stride, source.data(), source.size());
    } else {
        problem = meshopt_decodeIndexSequence(bytes.data(), count, stride, source.data(), source.size());
    }
    if (problem != 0) {
        compression.refuse("holds damaged data");
    }
    if (attributes) {
        apply_filter(compression["filter"], bytes, count, stride);
    }
    return bytes;
}

}  // namespace dapple::gltf
