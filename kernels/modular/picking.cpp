// Picks columns in their order. Two things end a branch early. No later column reaches back to a row before its
// first, so the first row that still needs something limits the next pick. And each time that a row wraps round, k of
// all that the columns add is lost, so the picks that are left may no longer add as much as the rows need.
#include "modular/picking.hpp"

#include <algorithm>
#include <numeric>

#include "common/simd.hpp"

namespace xomino {
namespace {

// A depth-first search with one pick at each depth. A row's *need* is its side less the picks so far, modulo k.
class Picker {
public:
    explicit Picker(const Picking& picking)
        : picking_(picking),
          rows_(picking.sides.size()),
          columns_(picking.groups.size()),
          words_(columns_ / 64 + 1),
          picks_(std::accumulate(picking.counts.begin(), picking.counts.end(), 0)),
          left_(picking.counts),
          largest_sums_(left_.size()),
          group_ends_(left_.size()),
          row_ends_(rows_ + 1),
          members_(left_.size() * words_),
          live_((picks_ + 1) * words_),
          needs_((picks_ + 1) * rows_),
          frames_(picks_ + 1) {
        for (int32_t column = 0; column < columns_; ++column) add_column(column);
        std::partial_sum(row_ends_.begin(), row_ends_.end(), row_ends_.begin());
        by_end_.resize(left_.size());
        std::iota(by_end_.begin(), by_end_.end(), 0);
        std::sort(by_end_.begin(), by_end_.end(),
                  [&](int32_t a, int32_t b) { return group_ends_[a] < group_ends_[b]; });
    }

    XOMINO_INLINE uint64_t run(const PickSink& sink, const std::function<void(uint64_t)>& progress, Poller& poller) {
        uint64_t solutions = 0, nodes = 0;
        start();
        for (int32_t depth = 0; depth >= 0;) {
            const int32_t column = next_column(depth);
            if (column >= frames_[depth].end) {
                if (--depth >= 0) ++left_[picking_.groups[frames_[depth].next - 1]];
                continue;
            }
            poller.spend(rows_);
            if (++nodes % kNodesAReport == 0) progress(solutions);
            if (!add(depth, column)) continue;
            if (depth + 1 < picks_) {
                enter(++depth, column);
            } else if (first_needy(depth + 1) == rows_) {
                ++solutions;
                if (sink && !sink(picked())) break;
            }
        }
        return solutions;
    }

private:
    static constexpr uint64_t kNodesAReport = 1 << 25;

    struct Frame {
        int32_t next, end;  // of the columns to try
        int32_t row;        // the first that needs something
        int32_t due;        // the first place in `by_end_` of a group with picks left
        int64_t slack;      // the most that the picks that are left can add, less what the rows need
    };

    void add_column(int32_t column) {
        const int8_t *const first = &picking_.columns[size_t(column) * rows_], *const last = first + rows_;
        const int32_t group = picking_.groups[column];
        sums_.push_back(std::accumulate(first, last, int64_t{0}));
        largest_sums_[group] = std::max(largest_sums_[group], sums_.back());
        group_ends_[group] = column + 1;
        ++row_ends_[std::find_if(first, last, [](int8_t amount) { return amount; }) - first];
        members_[size_t(group) * words_ + column / 64] |= uint64_t{1} << column % 64;
        live_[column / 64] |= uint64_t{1} << column % 64;
    }

    XOMINO_INLINE void start() {
        std::copy(picking_.sides.begin(), picking_.sides.end(), needs_.begin());
        const int64_t most = std::inner_product(largest_sums_.begin(), largest_sums_.end(), left_.begin(), int64_t{0});
        frames_[0].slack = most - std::accumulate(picking_.sides.begin(), picking_.sides.end(), int64_t{0});
        frames_[0].row = first_needy(0);
        set_end(frames_[0]);
    }

    // The next column whose group has picks left, or at least the frame's end if there is none.
    XOMINO_INLINE int32_t next_column(int32_t depth) {
        Frame& frame = frames_[depth];
        const uint64_t* const live = &live_[size_t(depth) * words_];
        int32_t word = frame.next / 64;
        uint64_t bits = live[word] >> frame.next % 64 << frame.next % 64;
        while (!bits && 64 * ++word < frame.end) bits = live[word];
        return (frame.next = bits ? 64 * word + __builtin_ctzll(bits) + 1 : frame.end + 1) - 1;
    }

    // Writes the needs and the slack of the next depth. False if that leaves no slack.
    XOMINO_INLINE bool add(int32_t depth, int32_t column) {
        using Block = Vector<int8_t, Picking::kRowsABlock>;
        const int8_t* const amounts = &picking_.columns[size_t(column) * rows_];
        int8_t* const needs = &needs_[size_t(depth) * rows_];
        int64_t wraps = 0;
        for (int32_t row = 0; row < rows_; row += Picking::kRowsABlock) {
            const Block less = load<Block>(needs + row) - load<Block>(amounts + row), is_wrapped = less < 0;
            const Block need = less + (is_wrapped & picking_.modulus);
            __builtin_memcpy(needs + rows_ + row, &need, sizeof need);
            const auto marks = (Vector<uint64_t, 32>)(is_wrapped & 1);
            wraps += (marks[0] + marks[1] + marks[2] + marks[3]) * 0x0101010101010101 >> 56;  // the sum of the bytes
        }
        const int64_t lost = largest_sums_[picking_.groups[column]] - sums_[column] + wraps * picking_.modulus;
        return (frames_[depth + 1].slack = frames_[depth].slack - lost) >= 0;
    }

    XOMINO_INLINE void enter(int32_t depth, int32_t column) {
        const int32_t group = picking_.groups[column];
        const uint64_t spent = --left_[group] ? 0 : ~uint64_t{0};
        uint64_t* const live = &live_[size_t(depth) * words_];
        for (int32_t word = column / 64; word < words_; ++word)
            live[word] = live[word - words_] & ~(members_[size_t(group) * words_ + word] & spent);
        Frame& frame = frames_[depth];
        frame.next = column, frame.due = frames_[depth - 1].due, frame.row = first_needy(depth);
        set_end(frame);
    }

    // The next pick must not pass the first row in need, nor the last column of a group that has picks left.
    XOMINO_INLINE void set_end(Frame& frame) const {
        while (!left_[by_end_[frame.due]]) ++frame.due;
        frame.end = std::min(row_ends_[frame.row], group_ends_[by_end_[frame.due]]);
    }

    XOMINO_INLINE int32_t first_needy(int32_t depth) const {
        for (int32_t row = 0; row < rows_; row += 8)
            if (const auto bytes = load<uint64_t>(&needs_[size_t(depth) * rows_ + row]))
                return row + __builtin_ctzll(bytes) / 8;
        return rows_;
    }

    std::vector<int32_t> picked() const {
        std::vector<int32_t> columns;
        for (int32_t depth = 0; depth < picks_; ++depth) columns.push_back(frames_[depth].next - 1);
        return columns;
    }

    const Picking& picking_;
    const int32_t rows_, columns_, words_, picks_;
    std::vector<int32_t> left_;                 // picks, for each group
    std::vector<int64_t> largest_sums_, sums_;  // what a group's largest column adds to all rows; what each column does
    std::vector<int32_t> group_ends_, row_ends_;  // past the last column of a group, and the last that starts at a row
    std::vector<int32_t> by_end_;                 // the groups
    std::vector<uint64_t> members_, live_;  // sets of columns: of each group, and at each depth those still wanted
    std::vector<int8_t> needs_;             // at each depth
    std::vector<Frame> frames_;
};

}  // namespace

uint64_t search_picks(const Picking& picking, const PickSink& sink, const std::function<void(uint64_t)>& progress,
                      Poller& poller) {
    Picker picker(picking);
    uint64_t solutions = 0;
    dispatch([&](auto) XOMINO_KERNEL { solutions = picker.run(sink, progress, poller); });
    return solutions;
}

}  // namespace xomino
