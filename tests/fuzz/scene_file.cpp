#include "io/scene_file/scene_file.h"

#include "fuzz/exercise.h"
#include "io/bytes.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    dapple::exercise_reader(
        [&] { return dapple::read_scene_file(dapple::as_text({data, size}), DAPPLE_TEST_DATA "/fuzzed.toml", {}); });
    return 0;
}
