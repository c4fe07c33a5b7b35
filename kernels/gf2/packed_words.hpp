// Searches among the words of a binary code, packed as bits. Each 1 in a word's i-th 64 bits weighs 2^shifts[i].
#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "common/simd.hpp"
#include "common/stop.hpp"

namespace xomino {

// A view of `count` packed words, each of `length` 64-bit limbs.
struct Words {
    const uint64_t* data;
    size_t count, length;  // `length` is a multiple of 8
    const uint64_t* operator[](size_t index) const { return data + index * length; }
};

// The weight of a XOR b, over words that are a multiple of 8.
template <int Bytes>
XOMINO_INLINE int64_t distance(const uint64_t* a, const uint64_t* b, const uint64_t* shifts, size_t words) {
    uint64_t total = 0;
    if constexpr (Bytes == 64) {
        using V = Vector<uint64_t, 64>;
        V lanes = {};
        for (size_t w = 0; w < words; w += 8)
            lanes += count_bits(load<V>(a + w) ^ load<V>(b + w)) << load<V>(shifts + w);
        for (int i = 0; i < 8; ++i) total += lanes[i];
    } else {
        for (size_t w = 0; w < words; ++w) total += uint64_t(__builtin_popcountll(a[w] ^ b[w])) << shifts[w];
    }
    return total;
}

// Writes the first `width` columns of the rows, as rows of ceil(height / 64) words.
void transpose_bits(const uint64_t* rows, size_t height, size_t words, size_t width, uint64_t* out);

// Writes, for each choice, the XOR of the rows that its bits pick.
void combine_rows(const uint64_t* choices, size_t count, const uint64_t* rows, size_t height, size_t words,
                  uint64_t* out);

// A solution's score is a sum over groups. Its best group is taken from one list and its second best from
// another; the XOR of their packed words is what that leaves in the other groups, the third of them first.
struct Pairing {
    Words firsts, seconds;
    const int64_t *first_scores, *second_scores;
    const int64_t* spans;  // for each first, the range of seconds that agree with it, in falling order of score
    const uint64_t* shifts;
    size_t third_words;
    int64_t third_total_weight, total_weight;  // the highest score: of the third group, and of all others
    int groups;
};
using Pair = std::tuple<int64_t, int64_t, int64_t>;  // a score, a first and a second

// The best pair that scores above `best`.
std::optional<Pair> best_pair(const Pairing& pairing, int64_t best, Poller& poller);

}  // namespace xomino
