#pragma once

#include <filesystem>
#include <vector>

#include "io/bytes.h"
#include "io/gltf/json.h"
#include "io/limits.h"

namespace dapple::gltf {

/// A glTF file of a version and with requirements that can be met, and its binary data. Safe to share among threads.
class Document {
public:
    /// `bytes` must outlive the document.
    Document(Bytes bytes, std::filesystem::path file);

    Json operator[](std::string_view key) const { return tree_.root()[key]; }
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] limits::Budget& budget() const { return budget_; }

    /// The bytes, decompressed, of the buffer view whose index is `reference`.
    [[nodiscard]] Bytes view(const Json& reference) const;

    /// The bytes of a data URI or of a file. Nothing is fetched from a network.
    [[nodiscard]] std::vector<std::uint8_t> fetch(const Json& uri) const;

private:
    [[nodiscard]] Bytes buffer_range(const Json& range) const;
    [[nodiscard]] std::vector<std::uint8_t> decompress(const Json& compression) const;

    std::filesystem::path file_;
    Bytes binary_chunk_;
    JsonTree tree_;
    std::vector<std::vector<std::uint8_t>> fetched_buffers_;
    std::vector<std::vector<std::uint8_t>> decompressed_views_;
    mutable limits::Budget budget_;
};

/// The items of one of the file's lists that a scene uses, numbered in the order of their first use.
class Selection {
public:
    explicit Selection(const Json& list) : list_(list), numbers_(list.size(), none) {}

    /// The number of the item whose index is `reference`, or `none` if that is absent.
    Index use(const Json& reference) {
        if (!reference) {
            return none;
        }
        Index& number = numbers_[reference.index_in(list_)];
        if (number == none) {
            number = static_cast<Index>(items_.size());
            items_.push_back(reference.item_of(list_));
        }
        return number;
    }

    [[nodiscard]] const std::vector<Json>& items() const { return items_; }

private:
    Json list_;
    std::vector<Index> numbers_;
    std::vector<Json> items_;
};

}  // namespace dapple::gltf
