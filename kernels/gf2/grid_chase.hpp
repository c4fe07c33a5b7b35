// Light chasing on a full grid under the plus rule: each row of presses clears the row of lights above it.
#pragma once

#include <algorithm>

#include "common/simd.hpp"

namespace xomino {

// Starts from the `first` row of presses. Writes all `height` rows to `out` if `whole`, or else only the
// row that would come after them, which is zero for a solution. Null `sides` are all zero.
template <class T>
void chase_grid(const T* first, const T* sides, size_t height, size_t width, bool whole, T* out) {
    std::vector<T> storage(3 * (width + 2));
    T *above = storage.data() + 1, *row = above + width + 2;
    const T* const zeros = row + width + 2;
    std::copy_n(first, width, row);
    dispatch([&](auto) XOMINO_KERNEL {
        const size_t n = width;
        for (size_t r = 0; r < height; ++r, std::swap(above, row)) {
            if (whole) std::copy_n(row, n, out + r * n);
            T* __restrict const below = above;
            const T* __restrict const presses = row;
            const T* __restrict const lights = sides ? sides + r * n : zeros;
            for (size_t c = 0; c < n; ++c) below[c] ^= presses[c - 1] ^ presses[c] ^ presses[c + 1] ^ lights[c];
        }
    });
    if (!whole) std::copy_n(row, width, out);
}

}  // namespace xomino
