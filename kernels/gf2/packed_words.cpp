// Transposing and combining packed words, and the pairing of groups; see packed_words.hpp.
#include "gf2/packed_words.hpp"

#include <algorithm>

namespace xomino {
namespace {

// Swaps ever smaller off-diagonal squares (Warren, Hacker's Delight, 7-3).
void transpose_block(uint64_t* block) {
    uint64_t mask = 0xffffffff;
    for (int step = 32; step; step >>= 1, mask ^= mask << step)
        for (int row = 0; row < 64; row = (row + step + 1) & ~step) {
            const uint64_t differ = (block[row] >> step ^ block[row + step]) & mask;
            block[row] ^= differ << step, block[row + step] ^= differ;
        }
}

}  // namespace

void transpose_bits(const uint64_t* rows, size_t height, size_t words, size_t width, uint64_t* out) {
    const size_t out_words = (height + 63) / 64;
    for (size_t top = 0; top < height; top += 64)
        for (size_t left = 0; left < width; left += 64) {
            uint64_t block[64] = {};
            for (size_t i = 0; i < 64 && top + i < height; ++i) block[i] = rows[(top + i) * words + left / 64];
            transpose_block(block);
            for (size_t i = 0; i < 64 && left + i < width; ++i) out[(left + i) * out_words + top / 64] = block[i];
        }
}

void combine_rows(const uint64_t* choices, size_t count, const uint64_t* rows, size_t height, size_t words,
                  uint64_t* out) {
    const uint64_t mask = height < 64 ? (uint64_t{1} << height) - 1 : ~uint64_t{0};
    dispatch([&](auto) XOMINO_KERNEL {
        const size_t length = words;
        for (size_t i = 0; i < count; ++i) {
            uint64_t* __restrict const sum = out + i * length;
            std::fill_n(sum, length, 0);
            for (uint64_t rest = choices[i] & mask; rest; rest &= rest - 1) {
                const uint64_t* __restrict const row = rows + __builtin_ctzll(rest) * length;
                for (size_t w = 0; w < length; ++w) sum[w] ^= row[w];
            }
        }
    });
}

// A block of seconds is laid out word by word, so that each lane of a vector weighs another pair.
std::optional<Pair> best_pair(const Pairing& pairing, int64_t best, Poller& poller) {
    constexpr int64_t kLanes = 32, kBlock = 4 * kLanes;
    std::optional<Pair> found;
    const Pairing p = pairing;
    std::vector<uint32_t> used;  // the third group's words, without the padding
    for (size_t w = 0; w < p.third_words; ++w) {
        uint64_t seen = 0;
        for (const Words& list : {p.firsts, p.seconds})
            for (size_t i = 0; i < list.count && !seen; ++i) seen = list[i][w];
        if (seen) used.push_back(w);
    }
    std::vector<Line> storage((used.size() + 1) * kBlock / 8);
    uint64_t* const block = storage.data()->word;  // for each run of lanes: a start, and then the words

    dispatch([&](auto width) XOMINO_KERNEL {
        using V = Vector<uint64_t, width()>;
        constexpr int kWords = width() / 8, kVectors = kLanes / kWords;
        const size_t words = used.size();
        for (int64_t left = 0; left < int64_t(p.seconds.count); left += kBlock) {
            const int64_t right = std::min<int64_t>(left + kBlock, p.seconds.count);
            for (int64_t b = left; b < right; ++b) {
                uint64_t* const lane = block + (b - left) / kLanes * (words + 1) * kLanes + b % kLanes;
                lane[0] = -(p.groups - 2) * p.second_scores[b];
                for (size_t i = 0; i < words; ++i) lane[(i + 1) * kLanes] = p.seconds[b][used[i]];
            }
            for (size_t a = 0; a < p.firsts.count; ++a) {
                const uint64_t* const first = p.firsts[a];
                const int64_t top = p.first_scores[a], end = std::min(right, p.spans[2 * a + 1]);
                for (int64_t begin = std::max(left, p.spans[2 * a]), next; begin < end; begin = next) {
                    next = std::min(end, (begin / kLanes + 1) * kLanes);
                    if (top + (p.groups - 1) * p.second_scores[begin] <= best) break;
                    if (p.second_scores[next - 1] > top) continue;
                    const V* run = reinterpret_cast<const V*>(block + (begin - left) / kLanes * (words + 1) * kLanes);
                    const V* const starts = run;
                    V weights[kVectors] = {};
                    for (size_t i = 0; i < words; ++i) {
                        const uint64_t word = first[used[i]], shift = p.shifts[used[i]];
                        run += kVectors;
                        if (!shift)
#pragma GCC unroll 16
                            for (int v = 0; v < kVectors; ++v) weights[v] += count_bits(run[v] ^ word);
                        else
#pragma GCC unroll 16
                            for (int v = 0; v < kVectors; ++v) weights[v] += count_bits(run[v] ^ word) << shift;
                    }
                    // The third group must make up what the others cannot, as none of them beats the second.
                    V slack[kVectors], any = {};
#pragma GCC unroll 16
                    for (int v = 0; v < kVectors; ++v)
                        any |= slack[v] = 2 * weights[v] + starts[v] - uint64_t(top + p.third_total_weight - best);
                    poller.spend(words * 8);
                    if (__builtin_expect(!any_bit(any >> 63), 1)) continue;
                    for (int64_t b = begin; b < next; ++b) {
                        if (!(slack[b % kLanes / kWords][b % kWords] >> 63)) continue;
                        const int64_t rest =
                            p.total_weight - 2 * distance<width()>(first, p.seconds[b], p.shifts, p.firsts.length);
                        if (top + p.second_scores[b] + rest > best)
                            found = Pair{best = top + p.second_scores[b] + rest, a, b};
                    }
                }
            }
            poller.spend(p.firsts.count * 4);
        }
    });
    return found;
}

}  // namespace xomino
