// The row additions of gfni.hpp, which only the AVX-512 path has.
#include "gf2/gfni.hpp"

#if defined(__x86_64__)
#include <immintrin.h>

#include <algorithm>

// GCC 12 warns of the undefined vectors that its own intrinsics start from.
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"

namespace xomino {
namespace {

#define XOMINO_GFNI __attribute__((target(XOMINO_AVX512)))

// Within each 64-bit column of eight vectors, byte j of vector i changes places with byte i of vector j.
XOMINO_GFNI XOMINO_INLINE void transpose_bytes(__m512i* v) {
    __m512i a[8], b[8];
    for (int i = 0; i < 4; ++i)
        a[i] = _mm512_unpacklo_epi8(v[2 * i], v[2 * i + 1]), a[4 + i] = _mm512_unpackhi_epi8(v[2 * i], v[2 * i + 1]);
    for (int i = 0; i < 8; i += 2)
        b[i] = _mm512_unpacklo_epi16(a[i], a[i + 1]), b[i + 1] = _mm512_unpackhi_epi16(a[i], a[i + 1]);
    for (int half = 0; half < 8; half += 4)
        for (int i = 0; i < 2; ++i) {
            a[half + 2 * i] = _mm512_unpacklo_epi32(b[half + i], b[half + i + 2]);
            a[half + 2 * i + 1] = _mm512_unpackhi_epi32(b[half + i], b[half + i + 2]);
        }
    for (int i = 0; i < 4; ++i)
        v[2 * i] = _mm512_unpacklo_epi64(a[i], a[4 + i]), v[2 * i + 1] = _mm512_unpackhi_epi64(a[i], a[4 + i]);
}

XOMINO_GFNI void add_picked(Line* rows, const uint64_t* keys, size_t height, const Line* sources) {
    // blocks[k][j] maps byte k of a key to byte j of each word of the sum.
    __m512i blocks[8][8];
    for (int k = 0; k < 8; ++k) {
        for (int i = 0; i < 8; ++i) blocks[k][7 - i] = _mm512_loadu_si512(sources + 8 * k + i);
        transpose_bytes(blocks[k]);
        for (__m512i& block : blocks[k])
            block = _mm512_gf2p8affine_epi64_epi8(_mm512_set1_epi64(0x0102040810204080), block, 0);
    }
    for (size_t first = 0; first < height; first += 8) {
        const size_t count = std::min<size_t>(8, height - first);
        const __m512i own_keys = _mm512_maskz_loadu_epi64((1u << count) - 1, keys + first);
        if (!_mm512_test_epi64_mask(own_keys, own_keys)) continue;
        __m512i sums[8] = {};
#pragma GCC unroll 8
        for (int k = 0; k < 8; ++k) {
            const __m512i bytes =
                _mm512_permutexvar_epi8(_mm512_set1_epi64(0x3830282018100800 + k * 0x0101010101010101), own_keys);
#pragma GCC unroll 8
            for (int j = 0; j < 8; ++j) sums[j] ^= _mm512_gf2p8affine_epi64_epi8(bytes, blocks[k][j], 0);
        }
        transpose_bytes(sums);
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; ++i)
            if (i < count) _mm512_store_si512(rows + first + i, _mm512_load_si512(rows + first + i) ^ sums[i]);
    }
}

}  // namespace

bool add_picked_by_gfni(Line* rows, const uint64_t* keys, size_t height, const Line* sources) {
    if (active_isa != Isa::avx512) return false;
    add_picked(rows, keys, height, sources);
    return true;
}

}  // namespace xomino
#else
bool xomino::add_picked_by_gfni(Line*, const uint64_t*, size_t, const Line*) { return false; }
#endif
