#include "io/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

namespace dapple::gltf {
namespace {

ComponentType component_type(draco::DataType type, const Json& id) {
    switch (type) {
        case draco::DT_INT8:
            return ComponentType::int8;
        case draco::DT_UINT8:
            return ComponentType::uint8;
        case draco::DT_INT16:
            return ComponentType::int16;
        case draco::DT_UINT16:
            return ComponentType::uint16;
        case draco::DT_UINT32:
            return ComponentType::uint32;
        case draco::DT_FLOAT32:
            return ComponentType::float32;
        default:
            id.refuse("has a component type that glTF lacks");
    }
}

/// Vertices and faces together, as a stream of version 2.2 claims them. The decoder allocates for them at once.
std::uint64_t claimed_elements(draco::DecoderBuffer buffer) {
    draco::DracoHeader header{};
    draco::GeometryMetadata metadata;
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
        ((header.flags & METADATA_FLAG_MASK) != 0 &&
         !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))) {
        return 0;  // The decoder says what is wrong
    }
    buffer.Advance(header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING ? 1 : 0);
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    return draco::DecodeVarint(&first, &buffer) && draco::DecodeVarint(&second, &buffer) ? std::uint64_t{first} + second
                                                                                         : 0;
}

}  // namespace

DracoMesh::DracoMesh(const Document& document, const Json& extension) {
    const std::string_view bytes = as_text(document.view(extension["bufferView"]));
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    constexpr std::uint64_t bytes_per_element = 40;  // With the decoder's tables of corners
    document.budget().spend(claimed_elements(buffer) * bytes_per_element);
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) {
        extension.refuse(fmt::format("cannot be decoded: {}", decoded.status().error_msg_string()));
    }
    mesh_ = std::move(decoded).value();
}

std::vector<std::uint32_t> DracoMesh::indices() const {
    std::vector<std::uint32_t> indices;
    indices.reserve(std::size_t{mesh_->num_faces()} * 3);
    for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
        for (const draco::PointIndex point : mesh_->face(face)) {
            indices.push_back(point.value());
        }
    }
    return indices;
}

Accessor DracoMesh::attribute(const Document& document, const Json& id, const Json& reference) const {
    const draco::PointAttribute* const attribute =
        mesh_->GetAttributeByUniqueId(static_cast<std::uint32_t>(id.whole_number()));
    if (attribute == nullptr) {
        id.refuse("is not in the compressed mesh");
    }
    const ComponentType type = component_type(attribute->data_type(), id);
    const auto stride = static_cast<std::size_t>(attribute->byte_stride());
    document.budget().spend(stride * mesh_->num_points());
    std::vector<std::uint8_t> elements(stride * mesh_->num_points());
    for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
        if (attribute->mapped_index(point).value() >= attribute->size()) {
            id.refuse("lacks a value for each vertex");
        }
        attribute->GetMappedValue(point, &elements[point.value() * stride]);
    }
    return {document, reference, type, attribute->num_components(), std::move(elements)};
}

}  // namespace dapple::gltf
