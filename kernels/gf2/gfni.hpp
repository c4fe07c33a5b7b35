// Multiplies bit matrices with GFNI's affine instruction, which applies an 8×8 bit matrix to each byte.
#pragma once

#include "common/simd.hpp"

namespace xomino {

// Adds to each row the XOR of those of the 64 `sources` that its key picks, and returns true;
// or returns false, having done nothing, if the AVX-512 path is not in use.
bool add_picked_by_gfni(Line* rows, const uint64_t* keys, size_t height, const Line* sources);

}  // namespace xomino
