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

#include "cover/transfer_product.hpp"

namespace xomino {
namespace {

using namespace transfer;

constexpr size_t kWordsAThread = 1 << 16;       // of a frontier; a smaller one is not worth a thread's start
constexpr size_t kLeastBytes = 1 << 20;         // that a frontier may take, however full the memory is
constexpr size_t kStatesToJudge = 1 << 14;      // a smaller frontier does not tell whether the method pays
constexpr size_t kEntriesToJudge = 1 << 18;     // of matrices, before it gives up
constexpr size_t kMostMatrixEntries = 1 << 18;  // so that a matrix stays in the cache
constexpr size_t kMostEntriesARow = 12;         // on average; a longer stage would add up the same paths many times

struct GivesUp {};

template <class S, bool HasStock>
class TransferCount {
    using Key = PackedState<S, HasStock>;
    using Matrix = StageMatrix<S, Key>;
    using Share = transfer::Share<Key>;
    using Frontier = transfer::Frontier<S, Key>;
    using Groups = transfer::Groups<S, Key>;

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
            sort_into(groups, frontier, threads_for(frontier.words()), poller_);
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

    // Takes the groups from `first` on through the stage, until the frontier is full. Returns the first that is left.
    size_t multiply(const Groups& groups, size_t first, const Matrix& matrix, Frontier& frontier, size_t most_bytes) {
        std::atomic<size_t> next{first};
        const int threads = threads_for(groups.entries.size());
        // Threads take several small groups at a time, so that they seldom wait for the counter.
        const size_t batch = 1 + groups.fars.size() * 1024 / (1024 + groups.entries.size());
        in_parallel(threads, poller_, [&](int thread, Poller& poller) {
            Share& share = frontier.shares[thread];
            Product<S, Key> product(first_cell_, groups, matrix, frontier, share, poller);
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
