// One source for every instruction set: a kernel is a generic lambda over the vector width, and
// dispatch() compiles it once for each set and runs the one that this machine has.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#define XOMINO_INLINE inline __attribute__((always_inline))
#define XOMINO_KERNEL __attribute__((always_inline))

namespace xomino {

// `wide` is the AVX-512 path's code lowered to baseline instructions, so that any machine can test it.
enum class Isa { portable, wide, avx2, avx512 };

extern std::atomic<Isa> active_isa;
std::vector<std::string> available_isas();  // the fastest first
std::string isa_name();
void use_isa(const std::string& name);

template <class T, int Bytes>
struct VectorOf {
    typedef T type __attribute__((vector_size(Bytes), may_alias, aligned(16)));
};
template <class T, int Bytes>
using Vector = typename VectorOf<T, Bytes>::type;

// 512 bits on a cache line of their own: the unit in which vector data is stored.
struct alignas(64) Line {
    uint64_t word[8];
};

template <class V>
XOMINO_INLINE bool any_bit(const V& vector) {
    const auto words = (Vector<uint64_t, sizeof(V)>)vector;
    uint64_t seen = 0;
    for (unsigned i = 0; i < sizeof(V) / 8; ++i) seen |= words[i];
    return seen != 0;
}

template <class V>
XOMINO_INLINE V load(const void* unaligned) {
    V vector;
    __builtin_memcpy(&vector, unaligned, sizeof vector);
    return vector;
}

// Of each 64-bit lane. The loop is kept whole, for the compiler to turn it into one instruction.
template <class V>
XOMINO_INLINE V count_bits(V vector) {
    uint64_t lanes[sizeof(V) / 8];
    __builtin_memcpy(lanes, &vector, sizeof vector);
    if constexpr (sizeof(V) == 64) {
#pragma GCC unroll 1
        for (uint64_t& lane : lanes) lane = __builtin_popcountll(lane);
    } else {
        for (uint64_t& lane : lanes) lane = __builtin_popcountll(lane);
    }
    return load<V>(lanes);
}

template <int Bytes>
using Width = std::integral_constant<int, Bytes>;

#if defined(__x86_64__)
// Ice Lake, Zen 4 and later. Earlier processors with AVX-512 take the AVX2 path.
#define XOMINO_AVX512 "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vpopcntdq,gfni,bmi,bmi2,popcnt"

template <class Kernel>
__attribute__((target("avx2,bmi,bmi2,popcnt"), noinline)) void run_avx2(Kernel& kernel) {
    kernel(Width<32>{});
}
template <class Kernel>
__attribute__((target(XOMINO_AVX512), noinline)) void run_avx512(Kernel& kernel) {
    kernel(Width<64>{});
}
#endif

// The lambda must be marked XOMINO_KERNEL, and its hot helpers XOMINO_INLINE, to take on the target.
template <class Kernel>
void dispatch(Kernel&& kernel) {
    switch (active_isa.load(std::memory_order_relaxed)) {
#if defined(__x86_64__)
        case Isa::avx512: return run_avx512(kernel);
        case Isa::avx2: return run_avx2(kernel);
#endif
        case Isa::wide: return kernel(Width<64>{});
        default: return kernel(Width<16>{});
    }
}

}  // namespace xomino
