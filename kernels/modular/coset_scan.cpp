// The Walsh-Hadamard scan, for k states. A table entry holds k costs: those of its terms if each were
// stepped on by 0 to k - 1. A stage joins k entries that differ in one digit of their columns into the
// k entries for that digit of z. The digits of z pick a lane, a table entry, or a step of an odometer.
#include <algorithm>
#include <numeric>

#include "common/simd.hpp"
#include "modular/modular.hpp"

namespace xomino {
namespace {

constexpr size_t kTableBytes = 160 << 10;

// K is the modulus where it is known when compiling, and otherwise 0.
template <int K, class Lane, int Bytes>
XOMINO_INLINE void scan(const Coset& coset, Cost limit, const WordSink& sink, Poller& poller) {
    using V = Vector<Lane, Bytes>;
    constexpr size_t kLanes = Bytes / sizeof(Lane), kMost = K ? K : kMostScannedStates;
    constexpr Lane kNever = std::numeric_limits<Lane>::max();
    const size_t k = K ? K : coset.modulus, length = coset.start.size(), rank = coset.basis.height;

    // Inner digits run through all k values, so the rows of highest order serve best there.
    std::vector<size_t> rows(rank);
    std::iota(rows.begin(), rows.end(), 0);
    std::stable_sort(rows.begin(), rows.end(), [&](size_t a, size_t b) { return coset.order(a) > coset.order(b); });
    size_t lanes = 1, slots = k, lane_digits = 0;
    for (; lanes * k <= kLanes && lane_digits + 1 < rank; ++lane_digits) lanes *= k;
    size_t inner = lane_digits + 1;
    for (; slots * k * k * Bytes <= kTableBytes && slots < length && inner < rank; ++inner) slots *= k;

    std::vector<uint32_t> lane_class(length), slot(length);
    std::vector<uint8_t> word(coset.start.begin(), coset.start.end());
    const std::vector<uint8_t> basis(coset.basis.entries.begin(), coset.basis.entries.end());
    const std::vector<Lane> weights(coset.weights.begin(), coset.weights.end());
    for (size_t digit = inner; digit--;)
        for (size_t i = 0; i < length; ++i) {
            uint32_t& index = (digit < lane_digits ? lane_class : slot)[i];
            index = index * k + coset.basis[rows[digit]][i];
        }

    const std::unique_ptr<Line[]> storage(new Line[(slots + 2 * lanes) * k * Bytes / 64 + 1]);
    V* const table = reinterpret_cast<V*>(storage.get());
    V* const patterns = table + slots * k;  // by class, what its lanes pay after 0 to 2k - 1 steps
    V unused = {};
    for (size_t lane = 0; lane < kLanes; ++lane) {
        unused[lane] = lane < lanes ? 0 : kNever;
        for (size_t column = 0; column < lanes; ++column) {
            size_t dot = 0;
            for (size_t a = column, b = lane; a; a /= k, b /= k) dot += a % k * (b % k);
            for (size_t step = 0; step < 2 * k; ++step)
                patterns[column * 2 * k + step][lane] = std::min<size_t>((dot + step) % k, coset.most_paid());
        }
    }

    // Rebuilds the word at this setting of the inner digits. A digit beyond its row's order only repeats a word.
    const auto report = [&](size_t index) {
        std::vector<uint64_t> found(word.begin(), word.end());
        for (size_t digit = 0; digit < inner; ++digit, index /= k) {
            if (index % k >= coset.order(rows[digit])) return;
            for (size_t i = 0; i < length; ++i) found[i] = (found[i] + index % k * coset.basis[rows[digit]][i]) % k;
        }
        limit = sink(found);
    };

    const size_t last = slots / k;
    for (std::vector<uint64_t> odometer(rank);;) {
        for (size_t i = 0; i < slots * k; ++i) table[i] = V{};
        for (size_t i = 0; i < length; ++i) {
            const V* const pattern = patterns + lane_class[i] * 2 * k + word[i];
            V* const entry = table + slot[i] * k;
            const V weight = V{} + weights[i];
            for (size_t s = 0; s < k; ++s) entry[s] += pattern[s] * weight;
        }
        // All stages but the last.
        for (size_t stride = 1; stride < last; stride *= k)
            for (V* block = table; block < table + slots * k; block += stride * k * k)
                for (V* at = block; at < block + stride * k; at += k) {
                    V in[kMost][kMost];
                    for (size_t c = 0; c < k; ++c)
                        for (size_t s = 0; s < k; ++s) in[c][s] = at[c * stride * k + s];
#pragma GCC unroll 4
                    for (size_t z = 0; z < k; ++z)
#pragma GCC unroll 4
                        for (size_t s = 0; s < k; ++s) {
                            V sum = in[0][s];
#pragma GCC unroll 4
                            for (size_t c = 1, step = s; c < k; ++c) {
                                step += step + z < k ? z : z - k;
                                sum += in[c][step];
                            }
                            at[z * stride * k + s] = sum;
                        }
                }
        // The last stage needs only the costs after 0 steps, and compares them with the limit.
        for (size_t index = 0; index < last; ++index) {
            V costs[kMost], least = V{} + kNever;
#pragma GCC unroll 4
            for (size_t z = 0; z < k; ++z) {
                V sum = table[index * k];
#pragma GCC unroll 4
                for (size_t c = 1, step = 0; c < k; ++c) {
                    step += step + z < k ? z : z - k;
                    sum += table[(c * last + index) * k + step];
                }
                costs[z] = sum, least = sum < least ? sum : least;
            }
            if (__builtin_expect(!any_bit((least | unused) < Lane(std::min<Cost>(limit, kNever))), 1)) continue;
            for (size_t z = 0; z < k; ++z)
                for (size_t lane = 0; lane < lanes; ++lane)
                    if (Cost(costs[z][lane]) < limit) report((z * last + index) * lanes + lane);
        }
        poller.spend((length + slots * k * 4) * k);

        // Steps the odometer of the outer digits, and the word with it.
        for (size_t digit = inner;; ++digit) {
            if (digit == rank) return;
            const uint8_t* __restrict const row = basis.data() + rows[digit] * length;
            uint8_t* __restrict const states = word.data();
            if (++odometer[digit] < coset.order(rows[digit])) {
                for (size_t i = 0; i < length; ++i)
                    states[i] = std::min<uint8_t>(states[i] + row[i], states[i] + row[i] - k);
                break;
            }
            const uint8_t back = k + 1 - odometer[digit];
            for (size_t i = 0; i < length; ++i) states[i] = uint8_t(states[i] + back * row[i]) % uint8_t(k);
            odometer[digit] = 0;
        }
    }
}

}  // namespace

void scan_coset(const Coset& coset, Cost limit, const WordSink& sink, Poller& poller) {
    const uint64_t highest_cost =
        std::accumulate(coset.weights.begin(), coset.weights.end(), uint64_t{0}) * (coset.modulus - 1);
    const auto run = [&](auto states, auto lane) {
        dispatch([&](auto width)
                     XOMINO_KERNEL { scan<states(), decltype(lane), width()>(coset, limit, sink, poller); });
    };
    if (highest_cost >= INT16_MAX) run(Width<0>{}, int32_t{});
    else if (coset.modulus == 3) run(Width<3>{}, int16_t{});
    else if (coset.modulus == 4) run(Width<4>{}, int16_t{});
    else run(Width<0>{}, int16_t{});
}

}  // namespace xomino
