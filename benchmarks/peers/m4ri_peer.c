/* Times M4RI's elimination of a matrix that is given as rows of 64-bit words. */
#include <m4ri/m4ri.h>
#include <string.h>
#include <time.h>

double seconds_to_eliminate(const uint64_t *rows, int height, int words) {
    struct timespec start, end;
    mzd_t *matrix = mzd_init(height, 64 * words);
    for (int row = 0; row < height; ++row) memcpy(mzd_row(matrix, row), rows + (size_t)row * words, 8 * words);
    clock_gettime(CLOCK_MONOTONIC, &start);
    mzd_echelonize(matrix, 1);
    clock_gettime(CLOCK_MONOTONIC, &end);
    mzd_free(matrix);
    return end.tv_sec - start.tv_sec + 1e-9 * (end.tv_nsec - start.tv_nsec);
}
