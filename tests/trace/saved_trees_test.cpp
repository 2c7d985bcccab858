#include <algorithm>

#include "base/cache.h"
#include "base/files.h"
#include "scenes.h"

namespace dapple {
namespace {

namespace fs = std::filesystem;

/// A scene that is large enough to be saved, and a cache folder of its own.
class SavedTrees : public DeviceTest {
protected:
    SavedTrees() {
        Random random(3);
        Primitive soup;
        for (uint vertex = 0; vertex < 3 * 5000; ++vertex) {
            const vec3 near = vertex % 3 == 0 ? random.point(3) : to_glm(soup.positions.back());
            soup.positions.push_back(to_array(near + random.point(0.4F)));
            soup.indices.push_back(vertex);
        }
        add_mesh(scene, {soup});
        for (Ray& ray : rays) {
            ray = {random.point(3), UNLIMITED_REACH, random.direction(), MASK_ALL};
        }
        set_environment_variable("DAPPLE_CACHE", cache.string());
    }

    ~SavedTrees() override {
        set_environment_variable("DAPPLE_CACHE", usual_cache.string());
        std::error_code ignored;
        fs::remove_all(folder, ignored);
    }

    [[nodiscard]] Geometry geometry() { return {graph, scene, pose_at(scene, 0), dvec3(0)}; }

    std::vector<uint> triangles_met() {
        const Geometry placed = geometry();
        const std::unique_ptr<Tracer> tracer = make_tracer(graph, placed, TracerKind::compute);
        std::vector<uint> triangles;
        for (const Hit& hit : graph.download(tracer->closest(graph, "closest", {graph.upload(rays)}))) {
            triangles.push_back(hit.instance == ABSENT ? ABSENT : hit.triangle);
        }
        EXPECT_LT(std::ranges::count(triangles, ABSENT), rays.size() / 2);
        return triangles;
    }

    static std::vector<fs::path> trees_in(const fs::path& place) {
        std::vector<fs::path> files = list_entries(place);
        std::erase_if(files, [](const fs::path& file) { return !file.stem().string().starts_with("tree"); });
        return files;
    }

    fs::path usual_cache = cache_folder();
    fs::path folder = fs::temp_directory_path() / ("dapple-trees-" + std::to_string(process_id()));
    fs::path cache = folder / "cache";
    Scene scene{.materials = {{}}};
    std::vector<Ray> rays{2000};
};

TEST_F(SavedTrees, ADamagedOrUnwritableCacheChangesNoAnswer) {
    const std::vector<uint> expected = triangles_met();
    ASSERT_EQ(trees_in(cache).size(), 1U);
    const fs::path file = trees_in(cache).front();
    EXPECT_EQ(triangles_met(), expected);

    const std::uintmax_t size = fs::file_size(file);
    fs::resize_file(file, size / 2);
    EXPECT_EQ(triangles_met(), expected);
    EXPECT_GT(fs::file_size(file), size / 2);

    // The checksum is right, but the root's first child is the root.
    std::vector<std::uint8_t> looped = read_cache(file.stem().string()).value();
    std::fill_n(looped.begin() + sizeof(std::uint64_t) + sizeof(vec3), sizeof(uint), 0);
    write_cache(file.stem().string(), looped);
    EXPECT_EQ(triangles_met(), expected);

    set_environment_variable("DAPPLE_CACHE", (file / "below a file").string());
    EXPECT_EQ(triangles_met(), expected);
}

TEST_F(SavedTrees, PreparedTreesAreUsedUntilTheMeshChanges) {
    const std::vector<uint> expected = triangles_met();
    fs::remove_all(cache);
    scene.prepared_folder = folder / "prepared";
    EXPECT_EQ(prepare_tracer(graph, geometry(), scene.prepared_folder), 1U);
    EXPECT_EQ(triangles_met(), expected);
    EXPECT_TRUE(trees_in(cache).empty());

    scene.meshes[0].primitives[0].positions[0][0] += 1;
    triangles_met();
    ASSERT_EQ(trees_in(cache).size(), 1U);
    prepare_tracer(graph, geometry(), scene.prepared_folder);
    ASSERT_EQ(trees_in(scene.prepared_folder).size(), 1U);
    EXPECT_EQ(trees_in(scene.prepared_folder)[0].filename(), trees_in(cache)[0].filename());
    EXPECT_THROW(prepare_tracer(graph, geometry(), trees_in(cache)[0] / "below a file"), Error);
}

TEST_F(SavedTrees, TrimmingDropsWhatWasUsedLongestAgoAndNoStrangersFiles) {
    const std::vector<std::uint8_t> bytes(1000);
    write_cache("read", bytes);
    write_cache("unread", bytes);
    write_file(cache / "notes.txt", bytes);
    for (const fs::directory_entry& file : fs::directory_iterator(cache)) {
        fs::last_write_time(file, file.last_write_time() - std::chrono::hours(1));
    }
    EXPECT_TRUE(read_cache("read"));
    trim_cache(1500);
    EXPECT_TRUE(read_cache("read"));
    EXPECT_FALSE(read_cache("unread"));
    EXPECT_TRUE(fs::exists(cache / "notes.txt"));
}

}  // namespace
}  // namespace dapple
