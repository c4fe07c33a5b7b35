// The one stop flag that every kernel polls. A stopped kernel unwinds by throwing Stopped.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <limits>
#include <memory>

namespace xomino {

struct Stopped : std::exception {
    const char* what() const noexcept override { return "stopped"; }
};

inline double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Raised by hand, by its deadline, or by its parent. Any thread may use it.
class Stop {
public:
    explicit Stop(double seconds = std::numeric_limits<double>::infinity(), std::shared_ptr<Stop> parent = {})
        : deadline_(now() + seconds), parent_(std::move(parent)) {}

    void set() { raised_.store(true, std::memory_order_relaxed); }
    bool is_set() const {
        return raised_.load(std::memory_order_relaxed) || now() >= deadline_ || (parent_ && parent_->is_set());
    }
    void check() const {
        if (is_set()) throw Stopped();
    }

private:
    std::atomic<bool> raised_{false};
    double deadline_;
    std::shared_ptr<Stop> parent_;
};

// Set by the bindings: lets the interpreter answer Ctrl-C while a kernel runs. May throw.
inline void (*handle_signals)() = nullptr;

// One thread's view of a Stop. It reads the clock only after enough work, so loops can call it freely.
class Poller {
public:
    explicit Poller(const Stop& stop) : stop_(stop) {}

    // `work` is a rough number of machine operations since the last call.
    void spend(int64_t work) {
        if (__builtin_expect((credit_ -= work) < 0, 0)) poll();
    }

    // For a thread that Python does not know, and that therefore must not call it.
    Poller for_other_thread() const {
        Poller other(stop_);
        other.signals_due_ = std::numeric_limits<double>::infinity();
        return other;
    }

private:
    static constexpr int64_t kWorkBetweenPolls = 1 << 20;
    static constexpr double kSecondsBetweenSignals = 0.05;

    __attribute__((noinline)) void poll() {
        credit_ = kWorkBetweenPolls;
        stop_.check();
        const double time = now();
        if (signals_due_ == 0) signals_due_ = time + kSecondsBetweenSignals;
        if (time < signals_due_ || !handle_signals) return;
        signals_due_ = time + kSecondsBetweenSignals;
        handle_signals();
    }

    const Stop& stop_;
    int64_t credit_ = kWorkBetweenPolls;
    double signals_due_ = 0;
};

}  // namespace xomino
