// The baseline for counting tilings: a frontier count, cell by cell. A state is the filled cells ahead, as bits. Adding
// one placement's bits keeps sorted states in order, so runs are merged and nothing is hashed.
#include <algorithm>
#include <cstdint>
#include <vector>

namespace {

struct State {
    uint64_t filled;
    unsigned __int128 count;
} __attribute__((packed));

using Run = std::vector<State>;

Run merged(const Run& left, const Run& right) {
    Run both;
    both.reserve(left.size() + right.size());
    auto a = left.begin(), b = right.begin();
    while (a != left.end() && b != right.end()) {
        if (a->filled < b->filled) both.push_back(*a++);
        else if (b->filled < a->filled) both.push_back(*b++);
        else both.push_back({a->filled, a++->count + b++->count});
    }
    both.insert(both.end(), a, left.end());
    both.insert(both.end(), b, right.end());
    return both;
}

}  // namespace

// The placements that start at cell i are masks[starts[i]] up to masks[starts[i + 1]]. Writes the count's two digits.
extern "C" void count_tilings(const uint64_t* masks, const int64_t* starts, int cells, uint64_t* digits) {
    Run states{{0, 1}};
    for (int cell = 0; cell < cells; ++cell) {
        std::vector<Run> runs(1 + starts[cell + 1] - starts[cell]);
        for (const State& state : states) {
            if (state.filled & 1) {
                runs[0].push_back({state.filled >> 1, state.count});
                continue;
            }
            for (int64_t index = starts[cell]; index < starts[cell + 1]; ++index)
                if (!(state.filled & masks[index]))
                    runs[1 + index - starts[cell]].push_back({(state.filled | masks[index]) >> 1, state.count});
        }
        while (runs.size() > 1) {  // the two shortest first
            std::sort(runs.begin(), runs.end(), [](const Run& a, const Run& b) { return a.size() > b.size(); });
            runs[runs.size() - 2] = merged(runs[runs.size() - 2], runs.back());
            runs.pop_back();
        }
        states = std::move(runs[0]);
    }
    const unsigned __int128 count = states.empty() ? 0 : states[0].count;
    digits[0] = count;
    digits[1] = count >> 64;
}
