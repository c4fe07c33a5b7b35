// The scan of walsh_scan.hpp.
//
// The bits of z play four parts, from the lowest:
//   lane bits   pick a lane of a vector, so no butterfly ever crosses lanes;
//   table bits  are transformed in full, in tables that stay in the cache;
//   group bits  (four) pick one of 16 such tables. The sum of their absolute values bounds all 16
//               scores, so these last four stages of the transform run only where the bound is met;
//   outer bits  are walked in Gray order, one change of signs a step.
#include "gf2/walsh_scan.hpp"

#include <algorithm>
#include <cstdlib>

#include "common/simd.hpp"

namespace xomino {
namespace {

constexpr int kGroupBits = 4, kGroups = 1 << kGroupBits;
constexpr int kLeastVectorBits = 9;  // the most lane bits, and the group bits

// The whole transform of 2^Stages values, which stay in registers.
template <int Stages, class V>
XOMINO_INLINE void butterflies(V* values) {
#pragma GCC unroll 4
    for (int stage = 0; stage < Stages; ++stage) {
#pragma GCC unroll 16
        for (int i = 0; i < 1 << Stages; ++i) {
            if (i >> stage & 1) continue;
            const V low = values[i], high = values[i + (1 << stage)];
            values[i] = low + high, values[i + (1 << stage)] = low - high;
        }
    }
}

// So many stages of the transform of a table, from the stage whose pairs lie `stride` apart.
template <int Stages, class V>
XOMINO_INLINE void transform_pass(V* table, size_t size, size_t stride) {
    for (V* block = table; block < table + size; block += stride << Stages)
        for (V* at = block; at < block + stride; ++at) {
            V values[1 << Stages];
#pragma GCC unroll 8
            for (int k = 0; k < 1 << Stages; ++k) values[k] = at[k * stride];
            butterflies<Stages>(values);
#pragma GCC unroll 8
            for (int k = 0; k < 1 << Stages; ++k) at[k * stride] = values[k];
        }
}

// The transform of a table of 2^bits values, three stages to a pass over the memory.
template <class V>
XOMINO_INLINE void transform(V* table, int bits) {
    int done = 0;
    for (; done + 3 <= bits; done += 3) transform_pass<3>(table, size_t{1} << bits, size_t{1} << done);
    if (bits - done == 2) transform_pass<2>(table, size_t{1} << bits, size_t{1} << done);
    if (bits - done == 1) transform_pass<1>(table, size_t{1} << bits, size_t{1} << done);
}

// For a code too small to fill the vectors.
void scalar_scan(const std::vector<Term>& terms, int bits, uint64_t origin, int64_t threshold, const ScoreSink& sink) {
    std::vector<int64_t> scores(size_t{1} << bits);
    for (const Term& term : terms) scores[term.column] += term.weight;
    transform(scores.data(), bits);
    for (uint64_t z = 0; z < scores.size(); ++z)
        if (scores[z] >= threshold) threshold = sink(origin ^ z, scores[z]);
}

// `total_weight` is the sum of the absolute weights, and is less than the largest Lane.
template <class Lane, int Bytes>
XOMINO_INLINE void vector_scan(const std::vector<Term>& terms, int bits, int64_t total_weight, uint64_t origin,
                               int64_t threshold, const ScoreSink& sink, Poller& poller) {
    using V = Vector<Lane, Bytes>;
    constexpr int kLanes = Bytes / sizeof(Lane), kLaneBits = __builtin_ctz(kLanes);
    // Filling the tables costs a step for each term, so more terms are worth larger tables.
    const int table_bits = std::min(bits - kLaneBits - kGroupBits, terms.size() > 200 ? 9 : 6);
    const int inner_bits = kLaneBits + table_bits + kGroupBits, outer_bits = bits - inner_bits;
    const size_t size = size_t{1} << table_bits, pitch = size + 64 / Bytes;  // padded against cache conflicts
    const size_t count = terms.size();

    // A sign is 0 for plus and -1 for minus, so that (x ^ sign) - sign applies it.
    V lane_signs[kLanes];
    for (int column = 0; column < kLanes; ++column)
        for (int lane = 0; lane < kLanes; ++lane) lane_signs[column][lane] = -__builtin_parity(column & lane);

    // A counting sort of the terms by their group bits.
    const auto group_of = [&](const Term& term) { return term.column >> (kLaneBits + table_bits) & (kGroups - 1); };
    size_t group_start[kGroups + 2] = {};
    for (const Term& term : terms) ++group_start[group_of(term) + 2];
    for (int group = 0; group < kGroups; ++group) group_start[group + 2] += group_start[group + 1];
    std::vector<uint32_t> slot_storage(count);
    std::vector<Lane> weight_storage(count), outer_signs(count * outer_bits);
    uint32_t* const slots = slot_storage.data();
    Lane* const weights = weight_storage.data();
    for (const Term& term : terms) {
        const size_t i = group_start[group_of(term) + 1]++;
        slots[i] = term.column & ((size << kLaneBits) - 1);
        weights[i] = term.weight;
        for (int bit = 0; bit < outer_bits; ++bit)
            outer_signs[bit * count + i] = -(term.column >> (inner_bits + bit) & 1);
    }

    const std::unique_ptr<Line[]> storage(new Line[kGroups * pitch * Bytes / 64 + 1]);
    V* const tables = reinterpret_cast<V*>(storage.get());
    for (uint64_t step = 0;;) {
        for (int group = 0; group < kGroups; ++group) {
            V* const table = tables + group * pitch;
            for (size_t slot = 0; slot < size; ++slot) table[slot] = V{};
            for (size_t i = group_start[group], end = group_start[group + 1]; i < end; ++i) {
                const V sign = lane_signs[slots[i] % kLanes];
                table[slots[i] / kLanes] += (sign ^ weights[i]) - sign;
            }
            transform(table, table_bits);
        }

        for (size_t slot = 0; slot < size; ++slot) {
            const Lane least = std::clamp(threshold, -total_weight, total_weight + 1);
            V bound = tables[slot];
#pragma GCC unroll 16
            for (int group = 1; group < kGroups; ++group) {
                const V part = tables[group * pitch + slot];
                bound += part < 0 ? -part : part;
            }
            if (__builtin_expect(!any_bit(bound >= least), 1)) continue;
            V scores[kGroups];
            for (int group = 0; group < kGroups; ++group) scores[group] = tables[group * pitch + slot];
            butterflies<kGroupBits>(scores);
            for (uint64_t group = 0; group < kGroups; ++group) {
                if (!any_bit(scores[group] >= least)) continue;
                const uint64_t high = (step ^ step >> 1) << inner_bits | (group << table_bits | slot) << kLaneBits;
                for (int lane = 0; lane < kLanes; ++lane)
                    if (scores[group][lane] >= threshold) threshold = sink(origin ^ (high | lane), scores[group][lane]);
            }
        }

        if (++step >> outer_bits) return;
        const Lane* const signs = outer_signs.data() + __builtin_ctzll(step) * count;
        for (size_t i = 0; i < count; ++i) weights[i] = (weights[i] ^ signs[i]) - signs[i];
        poller.spend(count * 4 + size * kGroups * 8);
    }
}

}  // namespace

void walsh_scan(const std::vector<Term>& terms, int bits, uint64_t origin, int64_t threshold, const ScoreSink& sink,
                Poller& poller) {
    const uint64_t mask = bits < 64 ? (uint64_t{1} << bits) - 1 : ~uint64_t{0};
    std::vector<Term> varying;
    varying.reserve(terms.size() + 1);
    int64_t constant = 0, total_weight = 0;
    for (const Term& term : terms) {
        const int64_t weight = __builtin_parityll(term.column & origin) ? -term.weight : term.weight;
        if (!(term.column & mask)) constant += weight;
        else if (weight) varying.push_back({term.column & mask, weight}), total_weight += std::abs(weight);
    }
    poller.spend(terms.size() * 16);

    // The constant stays out of the lanes, which it might overflow.
    constexpr int64_t kFar = (int64_t{1} << 62) - 1;
    const auto shifted = [&](int64_t score) { return std::clamp(score, -kFar, kFar) - constant; };
    const ScoreSink inner = [&](uint64_t z, int64_t score) { return shifted(sink(z, score + constant)); };
    threshold = shifted(threshold);
    if (threshold > total_weight) return;
    if (bits < kLeastVectorBits) return scalar_scan(varying, bits, origin, threshold, inner);

    const auto run = [&](auto lane) {
        dispatch([&](auto width) XOMINO_KERNEL {
            vector_scan<decltype(lane), width()>(varying, bits, total_weight, origin, threshold, inner, poller);
        });
    };
    if (total_weight < INT16_MAX) run(int16_t{});
    else if (total_weight < INT32_MAX) run(int32_t{});
    else run(int64_t{});
}

}  // namespace xomino
