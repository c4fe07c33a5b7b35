// Builds the tables of first_cell.hpp. An option "starts" at its lowest cell. The search takes it only when
// that is the first empty cell, so a solution holds at most one option for each starting cell.
#include "cover/first_cell.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace xomino {
namespace {

using OptionsAt = std::vector<std::vector<int32_t>>;  // for each cell, the options that start there

int lowest_bit(WideStock bits) { return uint64_t(bits) ? __builtin_ctzll(bits) : 64 + __builtin_ctzll(bits >> 64); }

int64_t cells_in(const Cover& cover, int32_t option, int32_t cells) {
    const auto items = cover.options[option];
    return std::count_if(items.begin(), items.end(), [&](int32_t item) { return item < cells; });
}

// How the options use one item that is no cell.
struct Usage {
    int64_t starts;        // the cells at which one of its options starts, and one more for a first option
    int64_t fewest_cells;  // in any of its options
    int64_t at_once = 1;   // the most that one option covers it
    int32_t last_start = -1;

    // A solution holds at most one of its options for each start, and no more than have room on the board.
    int64_t most_possible(int32_t cells) const { return at_once * std::min(starts, cells / fewest_cells); }
};

std::vector<Usage> usages_of(const Cover& cover, const OptionsAt& options_at,
                             const std::vector<int32_t>& first_options) {
    const int32_t cells = options_at.size();
    std::vector<Usage> usages(cover.options.width - cells, Usage{!first_options.empty(), cells});
    const auto note = [&](int32_t option, int32_t start) {
        const auto items = cover.options[option];
        const int64_t size = cells_in(cover, option, cells);
        for (int32_t item : items) {
            if (item < cells) continue;
            Usage& usage = usages[item - cells];
            usage.at_once = std::max<int64_t>(usage.at_once, std::count(items.begin(), items.end(), item));
            usage.fewest_cells = std::min(usage.fewest_cells, size);
            if (start > usage.last_start) {
                usage.last_start = start;
                ++usage.starts;
            }
        }
    };
    for (int32_t option : first_options) note(option, -1);
    for (int32_t at = 0; at < cells; ++at)
        for (int32_t option : options_at[at]) note(option, at);
    return usages;
}

// Makes tables that say, for each value of one byte of the state, which options of a batch it allows.
class TableMaker {
public:
    explicit TableMaker(std::vector<uint64_t>& entries) : entries_(entries) {}

    // Where the table starts. Bit i of the byte rules out the options users[i]: when it is 1 (a filled cell), or
    // if `zero_blocks`, when it is 0 (an item that is used up).
    uint32_t table_for(const uint64_t* users, uint64_t all, bool zero_blocks) {
        Recipe recipe{{}, all, zero_blocks};
        std::copy_n(users, 8, std::get<0>(recipe).begin());
        const auto [place, is_new] = known_.emplace(recipe, entries_.size());
        if (!is_new) return place->second;
        if (entries_.size() >= 1 << 26) throw std::bad_alloc();
        entries_.resize(entries_.size() + 256);
        uint64_t* const table = &entries_[place->second];
        const int flip = zero_blocks ? 255 : 0;
        table[flip] = all;
        // A set of blocking bits allows what it would without its lowest, less the users of that one.
        for (int blocking = 1; blocking < 256; ++blocking)
            table[blocking ^ flip] = table[(blocking & (blocking - 1)) ^ flip] & ~users[__builtin_ctz(blocking)];
        return place->second;
    }

private:
    using Recipe = std::tuple<std::array<uint64_t, 8>, uint64_t, bool>;
    std::map<Recipe, uint32_t> known_;  // most cells share their tables with others
    std::vector<uint64_t>& entries_;
};

}  // namespace

std::unique_ptr<FirstCell> FirstCell::build(const Cover& cover, int32_t cells, const SparseRows& neighbors,
                                            const std::vector<int32_t>& first_options, Poller& poller) {
    constexpr size_t kMostTables = 1 << 22;
    constexpr int32_t kMostWideOptions = 1 << 15;  // for more, the tables of a wide stock cost more than they save
    if (std::any_of(cover.colors.begin(), cover.colors.end(), [](int32_t color) { return color; })) return {};
    for (int32_t item = 0; item < cells; ++item)
        if (!cover.is_exact(item)) return {};

    std::vector<uint8_t> is_first(cover.options.height());
    for (int32_t option : first_options) is_first[option] = true;
    // A state is a window that begins at the first empty cell. It must be as long as any option, and since a first
    // option is laid down on the empty board, it must reach from cell 0 to the end of any of those.
    OptionsAt options_at(cells);
    int32_t span = 1, first_span = 0;
    for (int32_t option = 0; option < cover.options.height(); ++option) {
        int32_t first = cells, last = -1;
        bool is_usable = true;
        for (int32_t item : cover.options[option]) {
            if (item < cells) first = std::min(first, item), last = std::max(last, item);
            is_usable &= cover.upper[item] > 0;
        }
        if (last < 0) return {};
        if (is_first[option]) {
            first_span = std::max(first_span, last + 1);
        } else if (is_usable) {
            options_at[first].push_back(option);
            span = std::max(span, last - first + 1);
        }
    }
    const int words = (std::max(span, first_span) + 63) / 64;
    if (words > kMostWords || size_t(cells + cover.options.height() / 64) * (span / 8 + 9) > kMostTables) return {};
    for (auto& options : options_at)
        std::stable_sort(options.begin(), options.end(),
                         [&](int32_t a, int32_t b) { return cover.costs[a] < cover.costs[b]; });

    auto first_cell = std::make_unique<FirstCell>();
    first_cell->cover_ = &cover;
    first_cell->filled_bytes_ = (span + 7) / 8;
    first_cell->cells_.resize(cells + 1);
    const bool may_be_wide = words <= 2 && cover.options.height() <= kMostWideOptions;
    if (!first_cell->lay_out_stock(options_at, first_options, may_be_wide ? 128 : 64)) return {};
    first_cell->words_ = words > 2 ? kMostWords : std::max(words, first_cell->stock_words_);
    first_cell->fill_tables(options_at, poller);
    if (neighbors.height() == cells) first_cell->join_cells(neighbors);
    return first_cell;
}

// Gives each item that limits anything a field of the stock, which counts down from the most that it can be
// covered. Fields of one bit come first, as the tables test those. False if `most_bits` are too few.
bool FirstCell::lay_out_stock(const OptionsAt& options_at, const std::vector<int32_t>& first_options, int most_bits) {
    const std::vector<Usage> usages = usages_of(*cover_, options_at, first_options);
    units_.resize(usages.size());
    std::vector<WideStock> due_at(cells() + 1), idle_at(cells() + 1);
    WideStock guards = 0;
    int bits = 0;
    for (const bool one_bit : {true, false}) {
        for (size_t i = 0; i < usages.size(); ++i) {
            const int64_t possible = usages[i].most_possible(cells());
            const int64_t least = cover_->lower[cells() + i], most = std::min(possible, cover_->upper[cells() + i]);
            is_impossible_ |= least > most;
            const bool limits_nothing = !most || (!least && most == possible);  // no choice can leave its range
            if (least > most || limits_nothing || (most == 1) != one_bit) continue;

            // An option fits while the field is not 0, so one that takes several may overdraw it. It takes no
            // more than `most`, so that borrows just once, which sets a guard bit above the field.
            const bool is_guarded = usages[i].at_once > 1;
            const int width = 64 - __builtin_clzll(most);
            if (bits + width + is_guarded > most_bits) return false;
            const WideStock field = ((WideStock{1} << width) - 1) << bits;
            units_[i] = WideStock{1} << bits;
            full_stock_ |= WideStock(most) << bits;
            if (!one_bit) counters_.push_back(field);

            // Past the item's last start, its field cannot change. If it must end at 0, it must be 0 by then.
            // If anything may be left, it is forgotten, so that more states are equal. Other ranges wait for the end.
            const int32_t final_from = usages[i].last_start + 1;
            if (least == most) due_at[final_from] |= field;
            else if (!least) idle_at[final_from] |= field;
            else ranges_.emplace_back(field, WideStock(most - least) << bits);
            bits += width;
            if (is_guarded) guards |= WideStock{1} << bits++;
        }
        if (one_bit) stock_bytes_ = (bits + 7) / 8;
    }
    stock_words_ = bits > 64 ? 2 : 1;
    WideStock due = guards, idle = 0;
    for (int32_t at = 0; at <= cells(); ++at) {
        due |= due_at[at];
        idle |= idle_at[at];
        cells_[at].spent = due;
        cells_[at].kept = ~idle;
    }
    return true;
}

// Records what taking an option does to a state at cell `at`, and adds `bit` to the users of each bit that it needs.
void FirstCell::add_move(int32_t option, int32_t at, uint64_t bit, uint64_t* cell_users, uint64_t* stock_users) {
    options_.push_back(option);
    moves_.resize(moves_.size() + words_);
    uint64_t* const move = &moves_[moves_.size() - words_];  // the cells to fill; the stock to take follows them
    WideStock taken = 0;
    for (int32_t item : cover_->options[option]) {
        if (item < cells()) {
            const int32_t ahead = item - at;
            move[ahead / 64] |= uint64_t{1} << ahead % 64;
            cell_users[ahead] |= bit;
        } else if (const WideStock unit = units_[item - cells()]) {
            taken += unit;
            stock_users[lowest_bit(unit)] |= bit;
        }
    }
    for (int word = 0; word < stock_words_; ++word) moves_.push_back(taken >> 64 * word);
}

// An option fits if no byte of the state rules it out, so what fits is the AND of one table entry for each byte.
void FirstCell::fill_tables(const OptionsAt& options_at, Poller& poller) {
    TableMaker maker(tables_);
    WideStock counter_bits = 0;
    for (WideStock field : counters_) counter_bits |= field;
    std::vector<uint64_t> cell_users(8 * filled_bytes_);
    for (int32_t at = 0; at <= cells(); ++at) {
        cells_[at].first_batch = moves_of_.size();
        const size_t count = at < cells() ? options_at[at].size() : 0;
        for (size_t first = 0; first < std::max<size_t>(count, 1); first += 64) {  // every cell has a batch
            uint64_t all = 0, stock_users[128] = {}, one_bit_users[128];
            std::fill(cell_users.begin(), cell_users.end(), 0);
            moves_of_.push_back(options_.size());
            for (size_t i = first; i < std::min(count, first + 64); ++i) {
                const uint64_t bit = uint64_t{1} << (i - first);
                all |= bit;
                add_move(options_at[at][i], at, bit, cell_users.data(), stock_users);
            }
            // One clear bit does not make a counter 0, so counters stay out of the tables, and go by `spared_`.
            for (int bit = 0; bit < 8 * stock_bytes_; ++bit)
                one_bit_users[bit] = counter_bits >> bit & 1 ? 0 : stock_users[bit];
            for (int byte = 0; byte < filled_bytes_; ++byte)
                tables_of_.push_back(maker.table_for(&cell_users[8 * byte], all, false));
            for (int byte = 0; byte < stock_bytes_; ++byte)
                tables_of_.push_back(maker.table_for(one_bit_users + 8 * byte, all, true));
            for (WideStock field : counters_) spared_.push_back(~stock_users[lowest_bit(field)]);
            poller.spend(4096);
        }
        cells_[at].end_batch = moves_of_.size();
    }
}

// Interleaves the tables of four batches. A missing batch has entries of 0, so nothing in it fits.
FirstCell::Quads::Quads(const FirstCell& first_cell) : first_cell_(first_cell) {
    constexpr uint32_t kNone = UINT32_MAX;
    const size_t bytes = first_cell.filled_bytes_ + first_cell.stock_bytes_, counters = first_cell.counters_.size();
    std::map<std::array<uint32_t, 4>, uint32_t> known;
    for (const Cell& cell : first_cell.cells_) {
        first_quads_.push_back(first_quads_.back() + (cell.end_batch - cell.first_batch + 3) / 4);
        for (uint32_t first = cell.first_batch; first < cell.end_batch; first += 4) {
            for (size_t byte = 0; byte < bytes; ++byte) {
                std::array<uint32_t, 4> sources;
                for (uint32_t i = 0; i < 4; ++i)
                    sources[i] = first + i < cell.end_batch ? first_cell.tables_of_[(first + i) * bytes + byte] : kNone;
                tables_of_.push_back(known.emplace(sources, 256 * known.size()).first->second);
            }
            for (size_t counter = 0; counter < counters; ++counter)
                for (uint32_t batch = first; batch < first + 4; ++batch)
                    spared_.push_back(batch < cell.end_batch ? first_cell.spared_[batch * counters + counter] : 0);
        }
    }
    tables_.resize(known.size() * 128);
    for (const auto& [sources, start] : known)
        for (int i = 0; i < 4; ++i)
            for (int byte = 0; byte < 256 && sources[i] != kNone; ++byte)
                tables_[(start + byte) / 2].word[byte % 2 * 4 + i] = first_cell.tables_[sources[i] + byte];
}

// Options are connected, so an empty cell with no empty neighbor is a dead end, unless some option has that cell
// alone. has_lone_cell() finds such cells by shifts, and so sees only neighbors that lie one of kSteps distances
// away in the order. On a box those are all. A cell with any other neighbor is never put in `needs_neighbor`.
void FirstCell::join_cells(const SparseRows& neighbors) {
    std::array<int64_t, 64> votes{};
    for (int32_t at = 0; at < cells(); ++at)
        for (int32_t other : neighbors[at])
            if (other > at && other - at < 64) ++votes[other - at];
    for (int& step : steps_) {  // the commonest distances
        step = std::max_element(votes.begin() + 1, votes.end()) - votes.begin();
        votes[step] = -1;
    }

    std::vector<uint8_t> stands_alone(cells());
    for (int32_t option = 0; option < cover_->options.height(); ++option) {
        const auto items = cover_->options[option];
        if (cells_in(*cover_, option, cells()) == 1) stands_alone[*std::min_element(items.begin(), items.end())] = true;
    }
    // Bit i of a cell's masks is about the cell i further on, so each is the next cell's, shifted.
    for (int32_t at = cells(); at--;) {
        Cell& cell = cells_[at];
        bool needs_neighbor = !stands_alone[at];
        for (int i = 0; i < kSteps; ++i) cell.joined[i] = cells_[at + 1].joined[i] << 1;
        for (int32_t other : neighbors[at]) {
            const int* const step = std::find(steps_, steps_ + kSteps, std::abs(other - at));
            if (step == steps_ + kSteps) needs_neighbor = false;
            else if (other > at) cell.joined[step - steps_] |= 1;
        }
        cell.needs_neighbor = cells_[at + 1].needs_neighbor << 1 | needs_neighbor;
    }
}

}  // namespace xomino
