// Depth-first over a coset's pivots, within a budget for what they cost. With a small budget this lists
// the light words of an information set; with none, every word.
#include <algorithm>

#include "common/simd.hpp"
#include "modular/modular.hpp"

namespace xomino {
namespace {

// T holds an entry of a word, and Sum the cost of 256 entries.
template <class T, class Weight, class Sum>
uint64_t walk(const Coset& coset, Cost budget, Cost limit, const WordSink& sink, Poller& poller) {
    const size_t length = coset.start.size();
    const int rank = coset.basis.height;
    const T k = coset.modulus;
    const std::vector<T> basis(coset.basis.entries.begin(), coset.basis.entries.end());
    const std::vector<Weight> weights(coset.weights.begin(), coset.weights.end());
    std::vector<T> storage((rank + 1) * length);
    std::copy(coset.start.begin(), coset.start.end(), storage.begin());
    struct Level {
        const T* word;  // an earlier level's, until this one changes it
        Cost spent;     // on the pivots before this level's
    };
    std::vector<Level> levels(rank + 1);
    levels[0] = {storage.data(), 0};
    uint64_t tried = 0;

    dispatch([&](auto) XOMINO_KERNEL {
        const size_t n = length;
        const T modulus = k, most_paid = coset.most_paid();
        for (int depth = 0, entering = true; depth >= 0;) {
            const Level& level = levels[depth];
            if (depth == rank) {
                Cost cost = 0;
                for (size_t first = 0; first < n && cost < limit; first += 256) {
                    Sum part = 0;
                    for (size_t i = first; i < std::min(n, first + 256); ++i)
                        part += Sum(std::min(level.word[i], most_paid)) * weights[i];
                    cost += part;
                }
                if (cost < limit) limit = sink({level.word, level.word + n});
                ++tried, --depth, entering = false;
                poller.spend(n / 4 + rank * 8 + 16);
                continue;
            }
            const int32_t pivot = coset.pivots[depth];
            const T* __restrict const row = basis.data() + depth * n;
            T* const own = storage.data() + (depth + 1) * n;
            Level& next = levels[depth + 1];
            const T step = row[pivot];
            const uint64_t value = !entering                  ? next.word[pivot] + step
                                   : level.word[pivot] < step ? level.word[pivot]
                                                              : level.word[pivot] % step;
            next.spent = level.spent + Cost{std::min<uint64_t>(value, most_paid)} * coset.weights[pivot];
            if (value >= modulus || next.spent > budget || next.spent >= limit) {
                --depth, entering = false;
                continue;
            }
            if (entering) {
                next.word = level.word;
                if (const T back = level.word[pivot] / step) {
                    for (size_t i = 0; i < n; ++i) own[i] = (Sum(modulus - back) * row[i] + level.word[i]) % modulus;
                    next.word = own;
                }
            } else {
                if (next.word != own) std::copy_n(next.word, n, own), next.word = own;
                for (size_t i = 0; i < n; ++i) own[i] = std::min<T>(own[i] + row[i], own[i] + row[i] - modulus);
            }
            ++depth, entering = true;
        }
    });
    return tried;
}

}  // namespace

uint64_t walk_coset(const Coset& coset, Cost budget, Cost limit, const WordSink& sink, Poller& poller) {
    const bool is_small =
        coset.modulus < 128 &&
        std::all_of(coset.weights.begin(), coset.weights.end(), [](uint64_t w) { return w < 1 << 15; });
    return is_small ? walk<uint8_t, int16_t, int32_t>(coset, budget, limit, sink, poller)
                    : walk<uint64_t, uint64_t, Cost>(coset, budget, limit, sink, poller);
}

}  // namespace xomino
