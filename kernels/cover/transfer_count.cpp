// A transfer-matrix method. The frontier is a vector, with a count for each state of first_cell.hpp. It moves over the
// cells in *stages* of a few cells each, and one stage is a product with a sparse matrix.
//
// The options that start within a stage touch only some bits of a state. Those and the stock are its *local* part, and
// the rest is its *far* part. The stage's matrix depends on the local part alone, so it is small and is built once.
// States with different far parts cannot merge in this stage. So the states are sorted into *groups* by their far
// parts, and each group is multiplied by the matrix on its own: within the cache, on any thread, and with no hashing of
// an edge.
//
// A count is a polynomial, in which a term's exponent is the sum of those of the options taken. Usually it has one
// term.
#include "cover/transfer_count.hpp"

#include <atomic>
#include <numeric>

#include "common/digits.hpp"
#include "common/numbering.hpp"
#include "common/parallel.hpp"

namespace xomino {
namespace {

constexpr size_t kWordsAThread = 1 << 16;       // of a frontier; a smaller one is not worth a thread's start
constexpr size_t kLeastBytes = 1 << 20;         // that a frontier may take, however full the memory is
constexpr size_t kStatesToJudge = 1 << 14;      // a smaller frontier does not tell whether the method pays
constexpr size_t kEntriesToJudge = 1 << 18;     // of matrices, before it gives up
constexpr size_t kMostMatrixEntries = 1 << 18;  // so that a matrix stays in the cache
constexpr size_t kMostEntriesARow = 12;         // on average; a longer stage would add up the same paths many times
constexpr int kLongestStage = 32;

struct GivesUp {};

int bit_length(uint64_t value) { return value ? 64 - __builtin_clzll(value) : 0; }

// How a count is stored. Each term has digits enough that no carry leaves it, so a polynomial adds as one long number.
struct Format {
    size_t digits = 1;
    size_t terms = 1;

    size_t words() const { return digits * terms; }

    void widen(const uint64_t* count, const Format& wider, uint64_t* out) const {
        std::fill_n(out, wider.words(), 0);
        for (size_t term = 0; term < std::min(terms, wider.terms); ++term)
            std::copy_n(count + term * digits, digits, out + term * wider.digits);
    }
};

// A state, without the stock's words if there is no stock.
template <class S, bool HasStock>
struct PackedState {
    static constexpr int kSize = HasStock ? S::kSize : S::kWords;
    uint64_t word[kSize];

    static XOMINO_INLINE PackedState of(const S& state) {
        PackedState packed;
        __builtin_memcpy(&packed, &state, sizeof packed);
        return packed;
    }
    XOMINO_INLINE S unpacked() const {
        S state{};
        __builtin_memcpy(&state, this, sizeof *this);
        return state;
    }
    XOMINO_INLINE PackedState masked(const PackedState& mask, uint64_t inverted) const {
        PackedState result;
        for (int w = 0; w < kSize; ++w) result.word[w] = word[w] & (mask.word[w] ^ inverted);
        return result;
    }
    XOMINO_INLINE bool operator==(const PackedState& other) const {
        uint64_t differ = 0;
        for (int w = 0; w < kSize; ++w) differ |= word[w] ^ other.word[w];
        return !differ;
    }
    XOMINO_INLINE uint64_t hash() const {
        uint64_t sum = 0;
        for (int w = 0; w < kSize; ++w) sum = (sum ^ sum >> 29 ^ word[w] ^ word[w] >> 21) * 0x9e3779b97f4a7c15;
        return sum;
    }
};

// The cells from `from` up to `to`. A state before it is a window from `from` on, and one after it from `to` on.
template <class S>
struct Stage {
    int32_t from = 0;
    int32_t to = 0;
    S touched{};  // the window's bits that are local; and the whole stock

    // The longest stage that touches at most so many bits, or else that of one cell.
    static Stage at(const FirstCell& first_cell, int32_t from, int most_bits) {
        Stage stage{from, from, {{}, ~typename S::Stock{0}}};
        while (stage.to < std::min(first_cell.cells(), from + kLongestStage)) {
            S reached{{1}, 0};
            for (uint32_t move = first_cell.first_move(stage.to); move < first_cell.first_move(stage.to + 1); ++move)
                for (int w = 0; w < S::kWords; ++w) reached.filled[w] |= first_cell.move<S>(move)[w];
            reached.shift_back(stage.to - from);
            S both = stage.touched;
            int bits = 0;
            for (int w = 0; w < S::kWords; ++w) bits += __builtin_popcountll(both.filled[w] |= reached.filled[w]);
            if (bits > most_bits && stage.to > from) break;
            stage.touched = both;
            ++stage.to;
        }
        return stage;
    }
};

// Tells from the local part of a state after a stage whether some empty cell can no longer be covered.
class DeadCells {
public:
    DeadCells() = default;

    template <class S>
    DeadCells(const FirstCell& first_cell, const Stage<S>& stage) {
        S touched = stage.touched;
        touched.shift_on(stage.to - stage.from);
        known_ = touched.filled[0];
        for (int offset = 0; offset < std::min(bit_length(known_), first_cell.cells() - stage.to); ++offset) {
            const int32_t at = stage.to + offset;
            for (uint32_t move = first_cell.first_move(at); move < first_cell.first_move(at + 1); ++move) {
                const uint64_t cells = first_cell.move<S>(move)[0] << offset & known_;
                for (uint64_t rest = cells; rest; rest &= rest - 1) options_[__builtin_ctzll(rest)].push_back(cells);
            }
        }
        for (auto& options : options_)  // the likeliest to fit come first
            std::sort(options.begin(), options.end(),
                      [](uint64_t a, uint64_t b) { return __builtin_popcountll(a) < __builtin_popcountll(b); });
    }

    bool has_one(uint64_t filled) const {
        for (uint64_t empty = known_ & ~filled; empty;) {
            const auto& options = options_[__builtin_ctzll(empty)];
            const auto fit = std::find_if(options.begin(), options.end(), [&](uint64_t o) { return !(o & filled); });
            if (fit == options.end()) return true;
            empty &= ~*fit;
        }
        return false;
    }

private:
    uint64_t known_ = 0;
    std::vector<uint64_t> options_[64];  // for each known cell: the known cells of each option that covers it
};

// A row for each local part before a stage. It has an entry for each way to cover the stage's empty cells.
template <class S, class Key>
class StageMatrix {
public:
    struct Entry {
        uint32_t result;  // the number of the local part after the stage
        uint32_t exponent;
    };

    StageMatrix(const FirstCell& first_cell, const std::vector<uint32_t>& exponents, const Stage<S>& stage,
                const std::vector<Key>& locals, bool drops_dead_cells, Poller& poller)
        : first_cell_(first_cell), exponents_(exponents), end_(stage.to), poller_(poller) {
        if (drops_dead_cells) dead_cells_ = DeadCells(first_cell, stage);
        for (const Key& local : locals) {
            add_entries(local.unpacked(), stage.from, 0);
            if (entries_.size() > INT32_MAX) throw std::bad_alloc();
            starts_.push_back(entries_.size());
        }
    }

    const Entry* row(uint32_t local) const { return entries_.data() + starts_[local]; }
    size_t entries() const { return entries_.size(); }
    const std::vector<Key>& results() const { return results_.keys(); }
    uint32_t highest_exponent() const { return highest_exponent_; }

    // A count after the stage is a sum of at most so many counts before it.
    uint64_t longest_sum() const { return terms_.empty() ? 0 : *std::max_element(terms_.begin(), terms_.end()); }

private:
    void add_entries(S state, int32_t at, uint32_t exponent) {
        for (; at < end_ && state.filled[0] & 1; ++at) state.shift_on(1);
        if (!first_cell_.normalize_stock(state, at)) return;
        if (at == end_) return add_entry(state, exponent);
        poller_.spend(64);
        const FirstCell::Cell& cell = first_cell_.cell(at);
        for (uint32_t batch = cell.first_batch; batch < cell.end_batch; ++batch)
            for (uint64_t fits = first_cell_.fitting(state, batch); fits; fits &= fits - 1) {
                const int bit = __builtin_ctzll(fits);
                S next = state;
                first_cell_.lay(next, batch, bit);
                add_entries(next, at, exponents_.empty() ? 0 : exponent + exponents_[first_cell_.option(batch, bit)]);
            }
    }

    void add_entry(const S& state, uint32_t exponent) {
        const uint32_t result = results_.number_of(Key::of(state));
        if (result == terms_.size()) terms_.push_back(0);
        else if (!terms_[result]) return;  // it was found dead before
        if (!terms_[result] && dead_cells_.has_one(state.filled[0])) return;
        ++terms_[result];
        entries_.push_back({result, exponent});
        highest_exponent_ = std::max(highest_exponent_, exponent);
    }

    const FirstCell& first_cell_;
    const std::vector<uint32_t>& exponents_;
    const int32_t end_;
    Poller& poller_;
    DeadCells dead_cells_;
    Numbering<Key> results_;
    std::vector<uint32_t> terms_;  // for each result, how many entries have it
    std::vector<uint32_t> starts_{0};
    std::vector<Entry> entries_;
    uint32_t highest_exponent_ = 0;
};

template <class S, bool HasStock>
class TransferCount {
    using Key = PackedState<S, HasStock>;
    using Matrix = StageMatrix<S, Key>;

    // The states that one thread has made. An entry is the numbers of a state's two parts in one word, and its count.
    struct alignas(64) Share {
        Numbering<Key> fars;
        Numbering<Key> locals;
        std::vector<size_t> group_sizes;
        WordBuffer entries;
        uint64_t top_digits = 0;  // the OR of all, which tells how near they are to overflowing
        size_t terms = 0;         // past these, all are 0

        XOMINO_INLINE uint64_t* add(const Key& state, const Key& touched, size_t words) {
            const uint64_t far = fars.number_of(state.masked(touched, ~uint64_t{0}));
            if (far == group_sizes.size()) group_sizes.push_back(0);
            ++group_sizes[far];
            uint64_t* const entry = entries.extend(1 + words);
            entry[0] = far << 32 | locals.number_of(state.masked(touched, 0));
            return entry + 1;
        }
    };

    // The states before a stage, as the stage before it left them.
    struct Frontier {
        Stage<S> stage;
        Format format;
        std::vector<Share> shares;

        size_t words() const {
            size_t total = 0;
            for (const Share& share : shares) total += share.entries.size();
            return total;
        }
    };

    // The same states, group by group. An entry is the number of a local part, and a count.
    struct Groups {
        Stage<S> stage;
        Format format;
        Numbering<Key> fars;
        Numbering<Key> locals;
        std::vector<size_t> starts;
        WordBuffer entries;
        uint64_t top_digits = 0;
        size_t terms = 0;
    };

public:
    TransferCount(const FirstCell& first_cell, const TransferSettings& settings, Poller& poller)
        : first_cell_(first_cell), settings_(settings), poller_(poller), totals_(1) {}

    std::vector<std::vector<uint64_t>> run() {
        Frontier frontier{Stage<S>::at(first_cell_, 0, 0), {}, std::vector<Share>(settings_.threads)};
        const auto exponent_of = [&](int32_t option) {
            return option < 0 || settings_.exponents.empty() ? 0 : settings_.exponents[option];
        };
        for (const auto& [option, ways] : settings_.starts)
            frontier.format.terms = std::max<size_t>(frontier.format.terms, exponent_of(option) + 1);
        Share& share = frontier.shares[0];
        share.terms = frontier.format.terms;
        for (const auto& [option, ways] : settings_.starts) {
            S state;
            if (!first_cell_.lay_first(option, state)) continue;
            uint64_t* const count = share.add(Key::of(state), Key::of(frontier.stage.touched), share.terms);
            std::fill_n(count, share.terms, 0);
            count[exponent_of(option)] = ways;
            share.top_digits += ways;  // not an OR: equal starts are not merged
        }
        finish(frontier, settings_.most_bytes / 3, true);
        return totals_;
    }

private:
    // Carries the frontier to the last cell, and adds its solutions to the totals. It then is empty.
    //
    // If the next frontier would outgrow `most_bytes`, what there is of it is finished first, in a third of the room.
    void finish(Frontier& frontier, size_t most_bytes, bool is_whole) {
        Groups groups;
        for (bool is_first = true; frontier.words(); is_first = false) {
            const size_t states = frontier.words() / (1 + frontier.format.words());
            sort_into(groups, frontier);
            if (is_first && !is_whole) frontier.shares = std::vector<Share>(settings_.threads);  // frees their memory
            if (groups.stage.from == first_cell_.cells()) return add_to_totals(groups);

            const bool is_shared = states > 4 * groups.locals.size();
            const Matrix matrix(first_cell_, settings_.exponents, groups.stage, groups.locals.keys(), is_shared,
                                poller_);
            adapt(matrix, groups, states);
            const Stage<S> stage = Stage<S>::at(first_cell_, groups.stage.to, most_bits_);
            const bool may_overflow = bit_length(groups.top_digits) + bit_length(matrix.longest_sum()) > 64;
            const Format format{groups.format.digits + may_overflow, groups.terms + matrix.highest_exponent()};
            for (size_t next = 0;;) {
                frontier.stage = stage;
                frontier.format = format;
                next = multiply(groups, next, matrix, frontier, std::max(most_bytes, kLeastBytes));
                if (next >= groups.fars.size()) break;
                finish(frontier, most_bytes / 3, false);
            }
            if (is_whole && settings_.progress && (unreported_ += groups.entries.size()) > 1 << 22) {
                settings_.progress(double(stage.from) / first_cell_.cells());
                unreported_ = 0;
            }
        }
    }

    // A longer stage passes over the states less often, but has a larger matrix.
    void adapt(const Matrix& matrix, const Groups& groups, size_t states) {
        const size_t affordable = std::min(kMostMatrixEntries, states * groups.format.words() / 16);
        const size_t row_entries = kMostEntriesARow * groups.locals.size();
        if (matrix.entries() > std::min(affordable, row_entries)) most_bits_ = std::max(most_bits_ - 2, 0);
        else if (2 * matrix.entries() < std::min(affordable, row_entries)) most_bits_ = std::min(most_bits_ + 1, 64);

        if (!settings_.may_give_up || states < kStatesToJudge) return;
        judged_states_ += states;
        judged_entries_ += matrix.entries();
        if (judged_entries_ > kEntriesToJudge && 2 * judged_entries_ > judged_states_) throw GivesUp();
    }

    // A counting sort by far parts. The shares are left empty.
    void sort_into(Groups& groups, Frontier& frontier) {
        groups.stage = frontier.stage;
        groups.format = frontier.format;
        groups.fars.clear();
        groups.locals.clear();
        groups.top_digits = 0;
        groups.terms = 0;
        const size_t stride = 1 + frontier.format.words();
        const size_t shares = frontier.shares.size();

        // Each share has numbered the parts in its own way.
        std::vector<std::vector<uint32_t>> far_numbers(shares), local_numbers(shares);
        for (size_t index = 0; index < shares; ++index) {
            const Share& share = frontier.shares[index];
            for (const Key& far : share.fars.keys()) far_numbers[index].push_back(groups.fars.number_of(far));
            for (const Key& local : share.locals.keys()) local_numbers[index].push_back(groups.locals.number_of(local));
            groups.top_digits |= share.top_digits;
            groups.terms = std::max(groups.terms, share.terms);
        }
        groups.starts.assign(groups.fars.size() + 1, 0);
        for (size_t index = 0; index < shares; ++index)
            for (size_t far = 0; far < far_numbers[index].size(); ++far)
                groups.starts[far_numbers[index][far]] += frontier.shares[index].group_sizes[far] * stride;
        std::partial_sum(groups.starts.begin(), groups.starts.end(), groups.starts.begin());
        // Those are the groups' ends. Each share takes its room from there, which leaves their starts.
        for (size_t index = 0; index < shares; ++index)
            for (size_t far = 0; far < far_numbers[index].size(); ++far) {
                size_t& size_then_place = frontier.shares[index].group_sizes[far];
                size_then_place = groups.starts[far_numbers[index][far]] -= size_then_place * stride;
            }

        groups.entries.clear();
        uint64_t* const sorted = groups.entries.extend(frontier.words());
        const int threads = threads_for(frontier.words());
        in_parallel(threads, poller_, [&](int thread, Poller& poller) {
            for (size_t index = thread; index < shares; index += threads)
                with_words(frontier.format, [&](auto words) {
                    scatter(frontier.shares[index], local_numbers[index].data(), words, sorted, poller);
                });
        });
    }

    template <class Words>
    static void scatter(Share& share, const uint32_t* local_numbers, Words words, uint64_t* sorted, Poller& poller) {
        size_t* const places = share.group_sizes.data();
        const uint64_t* const end = share.entries.data() + share.entries.size();
        for (const uint64_t* entry = share.entries.data(); entry < end; entry += 1 + words) {
            size_t& place = places[entry[0] >> 32];
            uint64_t* const out = sorted + place;
            place += 1 + words;
            out[0] = local_numbers[uint32_t(entry[0])];
            for (size_t w = 1; w <= words; ++w) out[w] = entry[w];
            __builtin_prefetch(out + 16, 1);
            poller.spend(8 + words);
        }
        share.fars.clear();
        share.locals.clear();
        share.group_sizes.clear();
        share.entries.clear();
        share.top_digits = 0;
        share.terms = 0;
    }

    // Takes the groups from `first` on through the stage, until the frontier is full. Returns the first that is left.
    size_t multiply(const Groups& groups, size_t first, const Matrix& matrix, Frontier& frontier, size_t most_bytes) {
        std::atomic<size_t> next{first};
        const int threads = threads_for(groups.entries.size());
        // Threads take several small groups at a time, so that they seldom wait for the counter.
        const size_t batch = 1 + groups.fars.size() * 1024 / (1024 + groups.entries.size());
        in_parallel(threads, poller_, [&](int thread, Poller& poller) {
            Share& share = frontier.shares[thread];
            Product product(first_cell_, groups, matrix, frontier, share, poller);
            const auto bytes = [&] { return share.entries.size() * 8 + share.fars.bytes() + share.locals.bytes(); };
            do {
                const size_t begin = next.fetch_add(batch);
                if (begin >= groups.fars.size()) break;
                for (size_t group = begin; group < std::min(begin + batch, groups.fars.size()); ++group)
                    with_words(frontier.format, [&](auto words) { product.add(group, words); });
            } while (bytes() < most_bytes / threads);
        });
        return next;
    }

    // One thread's products of groups with the stage's matrix.
    class Product {
    public:
        Product(const FirstCell& first_cell, const Groups& groups, const Matrix& matrix, const Frontier& frontier,
                Share& share, Poller& poller)
            : first_cell_(first_cell),
              groups_(groups),
              matrix_(matrix),
              format_(frontier.format),
              touched_(Key::of(frontier.stage.touched)),
              share_(share),
              poller_(poller),
              sums_(matrix.results().size() * format_.words()),
              is_reached_(matrix.results().size()),
              reached_(matrix.results().size() + 1),
              widened_(format_.words()) {}

        template <class Words>
        void add(size_t group, Words words) {
            write_states(group, add_rows(group, words), words);
        }

    private:
        // Sums the group's counts by their results, and returns how many results that reaches.
        template <class Words>
        XOMINO_INLINE size_t add_rows(size_t group, Words words) {
            constexpr bool kIsShort = !std::is_same_v<Words, size_t>;
            const Format given = groups_.format;
            const Format widened{format_.digits, groups_.terms};
            const size_t stride = 1 + given.words();
            uint64_t* const sums = sums_.data();
            uint32_t* const is_reached = is_reached_.data();
            uint32_t* const reached = reached_.data();
            size_t results = 0;
            const uint64_t* const end = groups_.entries.data() + groups_.starts[group + 1];
            for (const uint64_t* state = groups_.entries.data() + groups_.starts[group]; state < end; state += stride) {
                const uint64_t* count = state + 1;
                if (given.digits != format_.digits) {
                    given.widen(count, widened, widened_.data());
                    count = widened_.data();
                }
                const auto* const row_end = matrix_.row(state[0] + 1);
                for (const auto* entry = matrix_.row(state[0]); entry < row_end; ++entry) {
                    uint64_t* const sum = sums + entry->result * words;
                    if constexpr (kIsShort) add_digits(sum, count, words);
                    else add_digits(sum + entry->exponent * widened.digits, count, widened.words());
                    reached[results] = entry->result;
                    results += 1 - is_reached[entry->result];
                    is_reached[entry->result] = 1;
                }
            }
            poller_.spend((groups_.starts[group + 1] - groups_.starts[group]) * 16);
            return results;
        }

        // Joins each result to the group's far part, and clears its sum for the next group.
        template <class Words>
        XOMINO_INLINE void write_states(size_t group, size_t results, Words words) {
            constexpr bool kIsShort = !std::is_same_v<Words, size_t>;
            S far = groups_.fars.keys()[group].unpacked();
            far.shift_on(groups_.stage.to - groups_.stage.from);
            const Key* const locals = matrix_.results().data();
            uint64_t top_digits = 0;
            size_t terms = 1;
            for (size_t i = 0; i < results; ++i) {
                const uint32_t result = reached_[i];
                uint64_t* const sum = sums_.data() + result * words;
                S state = locals[result].unpacked();
                for (int w = 0; w < S::kWords; ++w) state.filled[w] |= far.filled[w];
                if (!first_cell_.has_lone_cell(state, groups_.stage.to)) {
                    uint64_t* const count = share_.add(Key::of(state), touched_, words);
                    for (size_t w = 0; w < words; ++w) count[w] = sum[w];
                    if constexpr (kIsShort) {
                        top_digits |= sum[words - 1];
                    } else {
                        for (size_t term = 1; term <= format_.terms; ++term)
                            top_digits |= sum[term * format_.digits - 1];
                        size_t used = words;
                        while (!sum[used - 1]) --used;
                        terms = std::max(terms, (used - 1) / format_.digits + 1);
                    }
                }
                for (size_t w = 0; w < words; ++w) sum[w] = 0;
                is_reached_[result] = 0;
            }
            share_.top_digits |= top_digits;
            share_.terms = std::max(share_.terms, terms);
        }

        const FirstCell& first_cell_;
        const Groups& groups_;
        const Matrix& matrix_;
        const Format format_;
        const Key touched_;
        Share& share_;
        Poller& poller_;
        std::vector<uint64_t> sums_;
        std::vector<uint32_t> is_reached_;
        std::vector<uint32_t> reached_;
        std::vector<uint64_t> widened_;
    };

    void add_to_totals(const Groups& groups) {
        const Format format = groups.format;
        totals_.resize(std::max(totals_.size(), groups.terms));
        for (size_t place = 0; place < groups.entries.size(); place += 1 + format.words()) {
            const uint64_t* const entry = groups.entries.data() + place;
            if (!first_cell_.meets_lower_bounds(groups.locals.keys()[entry[0]].unpacked().stock)) continue;
            for (size_t term = 0; term < groups.terms; ++term) {
                std::vector<uint64_t> count(entry + 1 + term * format.digits, entry + 1 + (term + 1) * format.digits);
                std::vector<uint64_t>& total = totals_[term];
                total.resize(std::max(total.size(), count.size()));
                count.resize(total.size());
                if (add_digits(total.data(), count.data(), total.size())) total.push_back(1);
            }
        }
    }

    // Calls `run` with the words of a count, as a constant where it is one short number.
    template <class Run>
    static XOMINO_INLINE void with_words(const Format& format, Run&& run) {
        if (format.words() == 1) run(std::integral_constant<size_t, 1>{});
        else if (format.words() == 2 && format.terms == 1) run(std::integral_constant<size_t, 2>{});
        else run(format.words());
    }

    int threads_for(size_t words) const { return std::clamp<size_t>(words / kWordsAThread, 1, settings_.threads); }

    const FirstCell& first_cell_;
    const TransferSettings& settings_;
    Poller& poller_;
    std::vector<std::vector<uint64_t>> totals_;
    int most_bits_ = 0;  // that the next stage may touch
    size_t judged_states_ = 0;
    size_t judged_entries_ = 0;
    size_t unreported_ = 0;
};

}  // namespace

std::vector<std::vector<uint64_t>> count_by_transfer(const FirstCell& first_cell, const TransferSettings& settings,
                                                     Poller& poller) {
    std::vector<std::vector<uint64_t>> totals;
    try {
        first_cell.with_state([&](auto state) {
            using S = decltype(state);
            if constexpr (S::kWords == 1) {
                if (!first_cell.stock_fields()) totals = TransferCount<S, false>(first_cell, settings, poller).run();
            }
            if (totals.empty()) totals = TransferCount<S, true>(first_cell, settings, poller).run();
        });
    } catch (const GivesUp&) {
    }
    return totals;
}

}  // namespace xomino
