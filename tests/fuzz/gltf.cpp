#include "fuzz/exercise.h"
#include "io/model.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    dapple::exercise_reader([&] { return dapple::read_model({data, size}, DAPPLE_TEST_DATA "/fuzzed.gltf", {}); });
    return 0;
}
