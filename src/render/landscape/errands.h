#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <span>

namespace dapple {

/// Work that is done once: by a background thread, or by whoever needs it sooner.
class Errand {
public:
    explicit Errand(std::function<void()> task) : work(std::move(task)) {}

    /// Does nothing if another thread has started on it.
    void run();
    void wait() const { state.wait(State::running); }

    /// Rethrows if the work has failed.
    [[nodiscard]] bool is_done() const;

private:
    enum class State { waiting, running, done };

    std::function<void()> work;
    std::exception_ptr failure;
    std::atomic<State> state = State::waiting;
};

/// An errand that makes a value.
template <typename T>
class ErrandFor : public Errand {
public:
    explicit ErrandFor(std::function<T()> make) : Errand([this, make = std::move(make)] { value = make(); }) {}

    T value{};  ///< Once it is done
};

/// Threads that run errands while frames do not need them.
class ErrandRunners {
public:
    ErrandRunners();
    ErrandRunners(const ErrandRunners&) = delete;
    ErrandRunners& operator=(const ErrandRunners&) = delete;
    ~ErrandRunners();

    /// One that nobody holds any more when its turn comes is dropped.
    void send(std::weak_ptr<Errand> errand);

    /// Runs them on all cores, this one included.
    static void finish(std::span<Errand* const> errands);

private:
    struct Pool;
    std::unique_ptr<Pool> pool;
};

}  // namespace dapple
