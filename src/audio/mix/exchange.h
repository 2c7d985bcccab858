#pragma once

#include <array>
#include <atomic>

namespace dapple::audio {

/// Hands the newest value from one thread to another, and neither ever waits: each holds one of three copies, and
/// swaps it for the spare.
template <typename Value>
class Exchange {
public:
    /// The writer's copy. It holds some earlier value.
    Value& draft() { return values[written]; }
    void publish() { written = spare.exchange(written | fresh, std::memory_order_acq_rel) & ~fresh; }

    /// For the reader. Returns whether current() has changed.
    bool take() {
        if ((spare.load(std::memory_order_relaxed) & fresh) == 0) {
            return false;
        }
        taken = spare.exchange(taken, std::memory_order_acq_rel) & ~fresh;
        return true;
    }
    [[nodiscard]] const Value& current() const { return values[taken]; }

private:
    static_assert(std::atomic<unsigned>::is_always_lock_free);
    static constexpr unsigned fresh = 4;

    std::array<Value, 3> values;
    unsigned written = 0;
    unsigned taken = 1;
    std::atomic<unsigned> spare = 2;
};

}  // namespace dapple::audio
