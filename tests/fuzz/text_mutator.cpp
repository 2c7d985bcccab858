#include <algorithm>
#include <cstdint>

#include "dapple/error.h"
#include "fuzz/damage.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
    dapple::set_log_handler([](dapple::Severity, std::string_view) {});
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                               unsigned int seed) {
    std::minstd_rand random(seed);
    if (random() % 2 == 0) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    std::string text(data, data + size);
    dapple::replace_a_number(text, random);
    text.resize(std::min(text.size(), capacity));
    std::ranges::copy(text, data);
    return text.size();
}
