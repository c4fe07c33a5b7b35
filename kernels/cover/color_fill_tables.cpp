// Finds cells, stocks and joints in a cover, orders the cells, and lists what fits each.
#include "cover/color_fill_tables.hpp"

#include <cmath>
#include <numeric>
#include <stdexcept>

namespace xomino {
namespace color_fill {
namespace {

constexpr int32_t kMostCells = 2048;  // the search recurses once for each
constexpr int kMostCellsOfJoint = 4;
constexpr int kFewColors = 4;

struct Option {
    int32_t index = 0, stock = -1;
    std::array<uint8_t, kJoints> colors{};  // of its cell's joints
};

struct Cell {
    std::vector<int32_t> joints;
    std::vector<Option> options;
};

// For each item, whether it is a stock: it has no colors, and is needed or can be covered too often.
std::vector<bool> find_stocks(const Cover& cover, int32_t cells) {
    const SparseRows& rows = cover.options;
    std::vector<int32_t> only_cell(rows.width, -1), last_option(rows.width, -1);
    std::vector<bool> is_stock(rows.width);
    for (int32_t item = cells; item < rows.width; ++item) is_stock[item] = cover.lower[item] || !cover.upper[item];
    for (int32_t option = 0; option < rows.height(); ++option) {
        const int32_t cell = *std::min_element(rows[option].begin(), rows[option].end());
        for (int64_t entry = rows.starts[option]; entry < rows.starts[option + 1]; ++entry) {
            const int32_t item = rows.columns[entry];
            if (item < cells || cover.colors[entry]) continue;
            if (last_option[item] == option || (only_cell[item] >= 0 && only_cell[item] != cell)) is_stock[item] = true;
            only_cell[item] = cell;
            last_option[item] = option;
        }
    }
    return is_stock;
}

// The cells with their options, or nothing if the cover does not suit the search.
std::optional<std::vector<Cell>> read_cells(const Cover& cover, int32_t count) {
    const SparseRows& rows = cover.options;
    if (count < 1 || count > std::min(kMostCells, rows.width)) return {};
    std::vector<bool> is_joint(rows.width);
    for (size_t entry = 0; entry < cover.colors.size(); ++entry) {
        if (cover.colors[entry] < 0 || cover.colors[entry] >= kColors) return {};
        if (cover.colors[entry]) is_joint[rows.columns[entry]] = true;
    }
    if (std::find(is_joint.begin(), is_joint.end(), true) == is_joint.end()) return {};
    const std::vector<bool> is_stock = find_stocks(cover, count);
    int64_t supply = 0;
    for (int32_t item = 0; item < rows.width; ++item) {
        if (item < count && !cover.is_exact(item)) return {};
        if (is_joint[item] && (is_stock[item] || cover.lower[item] != 0 || cover.upper[item] != 1)) return {};
        if (is_stock[item]) supply += std::min<int64_t>(cover.upper[item], count + 1);
    }
    if (supply != count) return {};

    std::vector<Cell> cells(count);
    std::vector<int> cells_of_joint(rows.width);
    std::vector<int32_t> joints;
    for (int32_t index = 0; index < rows.height(); ++index) {
        Option option{index};
        int32_t cell = -1;
        joints.clear();
        for (int64_t entry = rows.starts[index]; entry < rows.starts[index + 1]; ++entry) {
            const int32_t item = rows.columns[entry];
            if (item < count) {
                if (cell >= 0) return {};
                cell = item;
            } else if (is_stock[item]) {
                if (option.stock >= 0) return {};
                option.stock = item;
            } else if (is_joint[item]) {
                const bool is_repeated = std::count(joints.begin(), joints.end(), item);
                if (!cover.colors[entry] || is_repeated || joints.size() == kJoints) return {};
                option.colors[joints.size()] = uint8_t(cover.colors[entry]);
                joints.push_back(item);
            }
        }
        if (cell < 0 || option.stock < 0) return {};
        if (cells[cell].options.empty()) {
            cells[cell].joints = joints;
            for (int32_t joint : joints)
                if (++cells_of_joint[joint] > kMostCellsOfJoint) return {};
        }
        if (cells[cell].joints != joints) return {};
        cells[cell].options.push_back(option);
    }
    return cells;
}

class Builder {
public:
    Builder(const Cover& cover, std::vector<Cell> cells, Poller& poller)
        : cover_(cover), cells_(std::move(cells)), poller_(poller), fixed_color_(cover.options.width) {}

    Tables build(FillOrder order, int32_t first_option, uint64_t seed) {
        if (!force(first_option)) return {};
        order_cells(order);
        tables_.levels.resize(cells_.size());
        weigh_stocks();
        list_candidates();
        if (!share_budget()) return {};
        if (const int color = scarcest_color()) add_automaton(tables_, color, poller_);
        if (tables_.first_state == kDead) return {};
        for (Level& level : tables_.levels) sort_into_buckets(level, seed);
        return std::move(tables_);
    }

private:
    // Puts the cells that have one option first, and drops what clashes with them. False if a cell has none left.
    bool force(int32_t first_option) {
        std::vector<int64_t> left = cover_.upper;
        for (size_t index = 0; index < cells_.size(); ++index) {
            Cell& cell = cells_[index];
            for (const Option option : cell.options) {
                if (option.index != first_option) continue;
                cell.options.assign(1, option);
                break;
            }
            if (cell.options.size() != 1) continue;
            order_.push_back(index);
            if (--left[cell.options[0].stock] < 0) return false;
            for (size_t joint = 0; joint < cell.joints.size(); ++joint)
                fixed_color_[cell.joints[joint]] = cell.options[0].colors[joint];
        }
        tables_.forced = order_.size();
        for (Cell& cell : cells_) {
            const bool is_forced = cell.options.size() == 1;
            const auto clashes = [&](const Option& option) {
                for (size_t joint = 0; joint < cell.joints.size(); ++joint) {
                    const uint8_t color = fixed_color_[cell.joints[joint]];
                    if (color && color != option.colors[joint]) return true;
                }
                return !is_forced && !left[option.stock];
            };
            cell.options.erase(std::remove_if(cell.options.begin(), cell.options.end(), clashes), cell.options.end());
            if (cell.options.empty()) return false;
            poller_.spend(8 * cell.options.size());
        }
        return true;
    }

    // The logarithm of the chance that two of the cell's options agree on a joint.
    static double log_agreement(const Cell& cell, size_t joint) {
        std::array<double, kColors> shares{};
        for (const Option& option : cell.options) shares[option.colors[joint]] += 1.0 / cell.options.size();
        return std::log(std::inner_product(shares.begin(), shares.end(), shares.begin(), 0.0));
    }

    void order_cells(FillOrder order) {
        std::vector<bool> is_ordered(cells_.size());
        for (int32_t cell : order_) is_ordered[cell] = true;
        if (order == FillOrder::given) {
            for (size_t cell = 0; cell < cells_.size(); ++cell)
                if (!is_ordered[cell]) order_.push_back(cell);
            return;
        }
        // The logarithm of the options that are expected to fit, in whole numbers, so that every machine agrees.
        const auto rounded = [](double logarithm) { return int(std::lround(logarithm * 2)); };
        std::vector<int> fits(cells_.size());
        std::vector<int> touched(cells_.size(), INT32_MAX);  // when a joint of the cell was first colored
        std::vector<std::vector<std::pair<int32_t, int>>> users(fixed_color_.size());
        for (size_t cell = 0; cell < cells_.size(); ++cell) {
            fits[cell] = rounded(std::log(double(cells_[cell].options.size())));
            for (size_t joint = 0; joint < cells_[cell].joints.size(); ++joint)
                users[cells_[cell].joints[joint]].emplace_back(cell, rounded(log_agreement(cells_[cell], joint)));
        }
        for (size_t depth = 0; depth < cells_.size(); ++depth) {
            if (depth == order_.size()) {
                int32_t best = -1;
                for (size_t cell = 0; cell < cells_.size(); ++cell) {
                    if (is_ordered[cell]) continue;
                    if (best < 0 || std::pair(fits[cell], touched[cell]) < std::pair(fits[best], touched[best]))
                        best = cell;
                }
                is_ordered[best] = true;
                order_.push_back(best);
            }
            for (int32_t joint : cells_[order_[depth]].joints) {
                for (const auto& [cell, agreement] : users[joint]) {
                    fits[cell] += agreement;
                    touched[cell] = std::min(touched[cell], int(depth));
                }
                users[joint].clear();
            }
        }
    }

    void weigh_stocks() {
        tables_.stocks.resize(fixed_color_.size());
        tables_.stock_weights.resize(fixed_color_.size());
        uint64_t weight = 1;
        for (const Cell& cell : cells_) {
            for (const Option& option : cell.options) {
                if (tables_.stocks[option.stock]) continue;
                tables_.stocks[option.stock] = cover_.upper[option.stock];
                tables_.stock_weights[option.stock] = weight;
                if (__builtin_mul_overflow(weight, uint64_t(cover_.upper[option.stock] + 1), &weight))
                    tables_.has_exact_states = false;
            }
        }
    }

    // Fills the levels in the order of the options. A joint holds a field of the frontier from its first cell to its
    // last.
    void list_candidates() {
        cells_of_joint_.resize(fixed_color_.size());
        for (const Cell& cell : cells_)
            for (int32_t joint : cell.joints) ++cells_of_joint_[joint];
        const int bits = 32 - __builtin_clz(*std::max_element(cover_.colors.begin(), cover_.colors.end()));
        std::vector<int> free_shifts, shift_of(fixed_color_.size()), cells_left = cells_of_joint_;
        for (int shift = 0; shift + bits <= kFrontierBits; shift += bits) free_shifts.push_back(shift);
        sources_.assign(fixed_color_.size(), {-1, 0});
        for (int32_t depth = 0; depth < int32_t(order_.size()); ++depth) {
            const Cell& cell = cells_[order_[depth]];
            Level& level = tables_.levels[depth];
            std::vector<int> known, opened;
            for (int side = 0; side < int(cell.joints.size()); ++side) {
                const int32_t joint = cell.joints[side];
                const bool is_last = --cells_left[joint] == 0;
                if (sources_[joint].depth < 0) {
                    sources_[joint] = {depth, 8 * side};
                    if (!is_last && !fixed_color_[joint]) opened.push_back(side);
                } else if (!fixed_color_[joint]) {
                    level.sources[level.known++] = sources_[joint];
                    known.push_back(side);
                    level.read_bits[side] = uint64_t(1) << shift_of[joint];
                    if (!is_last) continue;
                    level.kept &= ~(((uint64_t(1) << bits) - 1) << shift_of[joint]);
                    free_shifts.push_back(shift_of[joint]);
                }
            }
            for (int side : opened) {
                if (free_shifts.empty()) {
                    tables_.has_exact_states = false;
                    break;
                }
                shift_of[cell.joints[side]] = free_shifts.back();
                level.written_bits[side] = uint64_t(1) << free_shifts.back();
                free_shifts.pop_back();
            }
            level.candidates.reserve(cell.options.size());
            for (const Option& option : cell.options) {
                Candidate candidate{0, 0, 0, 0, option.stock, option.index};
                for (int side : known) candidate.needs = candidate.needs << 8 | option.colors[side];
                for (int side : opened)
                    candidate.frontier |= uint64_t(option.colors[side]) << shift_of[cell.joints[side]];
                for (int side = 0; side < kJoints; ++side) candidate.gives |= uint32_t(option.colors[side]) << 8 * side;
                level.candidates.push_back(candidate);
            }
            poller_.spend(32 * cell.options.size());
        }
    }

    // A joint takes a side of its color from each of its cells, and the stocks hold only so many sides of each color.
    // The cell that colors a joint pays for all those sides, and what a cell must pay anyway is paid in advance.
    // False if that is already too much.
    bool share_budget() {
        const int colors = 1 + *std::max_element(cover_.colors.begin(), cover_.colors.end());
        if (colors > 9) return true;  // they do not fit the word, and so many colors prune well by themselves
        const auto byte = [](uint64_t word, int field) { return int(word >> 8 * field & 0xff); };
        std::vector<std::array<int, 8>> most_sides(fixed_color_.size());
        std::array<int, 8> budget{};
        for (int32_t depth = 0; depth < int32_t(order_.size()); ++depth) {
            const Cell& cell = cells_[order_[depth]];
            std::vector<Candidate>& candidates = tables_.levels[depth].candidates;
            std::array<int, 8> least;
            least.fill(INT32_MAX);
            for (Candidate& candidate : candidates) {
                uint64_t sides = 0;
                for (int side = 0; side < int(cell.joints.size()); ++side) {
                    const uint64_t one = uint64_t(1) << 8 * (byte(candidate.gives, side) - 1);
                    const int32_t joint = cell.joints[side];
                    sides += one;
                    if (sources_[joint].depth == depth) candidate.spent += one * cells_of_joint_[joint];
                }
                for (int field = 0; field < 8; ++field) {
                    int& most = most_sides[candidate.stock][field];
                    most = std::max(most, byte(sides, field));
                    least[field] = std::min(least[field], byte(candidate.spent, field));
                }
            }
            for (int field = 0; field < 8; ++field) {
                budget[field] -= least[field];
                for (Candidate& candidate : candidates) candidate.spent -= uint64_t(least[field]) << 8 * field;
            }
            poller_.spend(64 * candidates.size());
        }
        uint64_t tracked = 0;
        for (int field = 0; field < 8; ++field) {
            for (size_t item = 0; item < most_sides.size(); ++item)
                budget[field] += tables_.stocks[item] * most_sides[item][field];
            if (budget[field] < 0) return false;
            if (budget[field] >= 0x80) continue;
            tracked |= uint64_t(0xff) << 8 * field;
            tables_.budget |= uint64_t(budget[field]) << 8 * field;
        }
        for (Level& level : tables_.levels)
            for (Candidate& candidate : level.candidates) candidate.spent &= tracked;
        return true;
    }

    // The color with the least budget above 0, if colors are so few that looking them up prunes little. Otherwise 0.
    int scarcest_color() const {
        if (!tables_.has_exact_states || *std::max_element(cover_.colors.begin(), cover_.colors.end()) > kFewColors)
            return 0;
        int scarcest = 0, least = INT32_MAX;
        for (int color = 1; color <= kFewColors; ++color) {
            const int budget = tables_.budget >> 8 * (color - 1) & 0x7f;
            if (!budget || budget >= least) continue;
            scarcest = color;
            least = budget;
        }
        return scarcest;
    }

    void sort_into_buckets(Level& level, uint64_t seed) {
        std::vector<Candidate> listed = level.candidates;
        for (size_t index = 1; seed && index < listed.size(); ++index)
            std::swap(listed[index], listed[mixed(mixed(seed) + listed[index].option) % (index + 1)]);
        const int bits = 65 - __builtin_clzll(listed.size());
        level.hash_shift = 32 - bits;
        level.starts.assign((size_t(1) << bits) + 1, 0);
        for (const Candidate& candidate : listed) ++level.starts[level.bucket_of(candidate.needs)];
        std::partial_sum(level.starts.begin(), level.starts.end(), level.starts.begin());
        for (auto candidate = listed.rbegin(); candidate != listed.rend(); ++candidate)
            level.candidates[--level.starts[level.bucket_of(candidate->needs)]] = *candidate;
        poller_.spend(32 * listed.size());
    }

    const Cover& cover_;
    std::vector<Cell> cells_;
    Poller& poller_;
    std::vector<uint8_t> fixed_color_;  // by item: the color that a forced cell gives it, or 0
    std::vector<int32_t> order_;
    std::vector<int> cells_of_joint_;
    std::vector<Level::Source> sources_;  // by item
    Tables tables_;
};

}  // namespace

Tables build_tables(const Cover& cover, int32_t cells, FillOrder order, int32_t first_option, uint64_t seed,
                    Poller& poller) {
    auto read = read_cells(cover, cells);
    if (!read) throw std::invalid_argument("this cover does not suit filling by colors");
    return Builder(cover, std::move(*read), poller).build(order, first_option, seed);
}

}  // namespace color_fill

bool suits_color_fill(const Cover& cover, int32_t cells) { return color_fill::read_cells(cover, cells).has_value(); }

}  // namespace xomino
