// Knuth's "dancing cells": each item keeps its live options in a sparse set, so that undoing a removal
// is one increment. The item's options are tried in turn, each ruled out for the later ones, which is
// what keeps an item of several copies from being counted in every order.
#include <algorithm>
#include <cmath>

#include "cover/cover.hpp"

namespace xomino {
namespace {

// The least of many keys, of which few change between one look and the next.
class Tournament {
public:
    explicit Tournament(size_t size) : tree_(2 * size, UINT64_MAX) {}

    void set(size_t index, uint64_t key) {
        for (index += tree_.size() / 2; index && tree_[index] != key; index /= 2) {
            tree_[index] = key;
            key = std::min(key, tree_[index ^ 1]);
        }
    }
    uint64_t least() const { return tree_[1]; }

private:
    std::vector<uint64_t> tree_;
};

// The live options of each item, as options are taken and taken back. An item is *needy* while it is below its lower
// bound. To *hide* an option is to remove it from the sets of all its items.
class DancingCells {
public:
    static constexpr int32_t kNone = -1, kItemsAChange = 32;

    DancingCells(const Cover& cover, Poller& poller)
        : cover_(cover),
          poller_(poller),
          items_(cover.options.width),
          entries_(cover.options.columns.size()),
          sets_(entries_.size()) {
        for (int32_t item : cover.options.columns) ++items_[item].size;
        for (int32_t i = 0, first = 0; i < cover.options.width; ++i) {
            const int32_t size = items_[i].size;
            items_[i] = {first, 0, int32_t(std::min<int64_t>(cover.lower[i], size + 1)),
                         int32_t(std::min<int64_t>(cover.upper[i], size + 1)), int32_t(needy_.size())};
            first += size;
            if (items_[i].need) needy_.push_back(i);
        }
        needy_count_ = needy_.size();
        for (int32_t option = 0; option < cover.options.height(); ++option)
            for (int64_t entry = cover.options.starts[option]; entry < cover.options.starts[option + 1]; ++entry) {
                Item& item = items_[cover.options.columns[entry]];
                entries_[entry] = {cover.options.columns[entry], item.first + item.size++};
                sets_[entries_[entry].place] = {int32_t(entry), option};
            }
        for (Item& item : items_)
            if (!item.room) clear(item, 0);
        // Following a change costs more than looking at an item, so it pays only where an option rules few others out.
        const double changes = std::pow(entries_.size(), 3) / cover.options.width / std::pow(cover.options.height(), 2);
        if (needy_count_ > kItemsAChange * std::max(changes, 16.0)) {
            tournament_.emplace(items_.size());
            for (int32_t item : needy_) tournament_->set(item, branching_key(item));
        }
    }

    struct Branch {
        int32_t item, ways;  // no item once every lower bound is met
    };

    // The needy item with the fewest ways to branch.
    Branch choose() {
        uint64_t least = UINT64_MAX;
        if (tournament_) {
            for (int32_t option : changed_)
                for (int32_t item : cover_.options[option])
                    tournament_->set(item, items_[item].need > 0 ? branching_key(item) : UINT64_MAX);
            poller_.spend(changed_.size() * 64 + 64);
            changed_.clear();
            least = tournament_->least();
        } else {
            for (int32_t i = 0; i < needy_count_; ++i) least = std::min(least, branching_key(needy_[i]));
            poller_.spend(needy_count_ * 2 + 64);
        }
        return needy_count_ ? Branch{int32_t(least), int32_t(least >> 32)} : Branch{kNone, 0};
    }

    // Appends the item's live options; with no item, all that are left.
    void list(int32_t item, std::vector<int32_t>& out) const {
        for (int32_t i = item == kNone ? 0 : item; i < (item == kNone ? cover_.options.width : item + 1); ++i)
            for (int32_t place = items_[i].first; place < items_[i].first + items_[i].size; ++place)
                if (item != kNone || sets_[place].entry == cover_.options.starts[sets_[place].option])
                    out.push_back(sets_[place].option);
    }

    bool is_live(int32_t option) const {
        const Entry& entry = entries_[cover_.options.starts[option]];
        return entry.place < items_[entry.item].first + items_[entry.item].size;
    }

    void hide(int32_t option) {
        const int64_t end = cover_.options.starts[option + 1];
        for (int64_t entry = cover_.options.starts[option]; entry < end; ++entry) {
            Item& item = items_[entries_[entry].item];
            const int32_t place = entries_[entry].place, last = item.first + --item.size;
            const Member moved = sets_[last];
            sets_[place] = moved, entries_[moved.entry].place = place;
            sets_[last] = {int32_t(entry), option}, entries_[entry].place = last;
        }
        hidden_.push_back(option);
        if (tournament_) changed_.push_back(option);
    }

    // The option must be hidden already. False if it lists an item more often than there is room for.
    bool take(int32_t option) {
        const size_t before = hidden_.size();
        bool fits = true;
        for (int64_t entry = cover_.options.starts[option]; entry < cover_.options.starts[option + 1]; ++entry) {
            Item& item = items_[entries_[entry].item];
            if (const int32_t color = cover_.colors[entry]) {
                clear(item, color);
                continue;
            }
            if (--item.need == 0) {
                const int32_t other = needy_[--needy_count_];
                std::swap(needy_[item.needy_place], needy_[needy_count_]);
                std::swap(item.needy_place, items_[other].needy_place);
            }
            if (--item.room == 0) clear(item, 0);
            fits &= item.room >= 0;
        }
        poller_.spend((hidden_.size() - before) * 64);
        return fits;
    }

    void take_back(int32_t option) {
        if (tournament_) changed_.push_back(option);
        for (int64_t entry = cover_.options.starts[option]; entry < cover_.options.starts[option + 1]; ++entry) {
            if (cover_.colors[entry]) continue;
            Item& item = items_[entries_[entry].item];
            needy_count_ += item.need++ == 0;
            ++item.room;
        }
    }

    // A point in the history of hidden options, to return to with unhide_to().
    size_t mark() const { return hidden_.size(); }
    void unhide_to(size_t mark) {
        if (tournament_) changed_.insert(changed_.end(), hidden_.begin() + mark, hidden_.end());
        for (; hidden_.size() > mark; hidden_.pop_back())
            for (int32_t item : cover_.options[hidden_.back()]) ++items_[item].size;
    }

private:
    struct Item {
        int32_t first, size;  // its set
        int32_t need, room;   // how many more options it must have, and may have
        int32_t needy_place;
    };
    struct Entry {
        int32_t item, place;
    };
    struct Member {
        int32_t entry, option;
    };

    // The ways to branch on an item, and then its number.
    uint64_t branching_key(int32_t item) const {
        return uint64_t(std::max(items_[item].size - items_[item].need + 1, 0)) << 32 | item;
    }

    // Hides the item's options, but for those that give it this color.
    void clear(Item& item, int32_t color) {
        for (int32_t place = item.first + item.size; place-- > item.first;)
            if (place < item.first + item.size && (!color || cover_.colors[sets_[place].entry] != color))
                hide(sets_[place].option);
    }

    const Cover& cover_;
    Poller& poller_;
    std::vector<Item> items_;
    std::vector<Entry> entries_;
    std::vector<Member> sets_;
    std::vector<int32_t> needy_, hidden_;
    int32_t needy_count_;
    std::optional<Tournament> tournament_;
    std::vector<int32_t> changed_;  // options whose items the tournament has not seen since
};

}  // namespace

void search_fewest(const Cover& cover, const Search& search, Outcome& outcome, Poller& poller) {
    DancingCells cells(cover, poller);
    struct Frame {
        size_t first, next, end;  // its options in `waiting`
        size_t mark, inner_mark;  // what was hidden on entry, and before the option now taken
        int64_t cost;
        uint64_t path;
    };
    std::vector<Frame> frames;
    std::vector<int32_t> waiting, chosen;
    const auto trace = [&](Move move, int32_t subject) {
        if (search.trace) search.trace(move, subject);
    };
    const auto enter = [&](int64_t cost, uint64_t path) {
        const size_t first = waiting.size();
        size_t ways = 0;
        if (search.enters(frames.size(), path)) {
            const DancingCells::Branch branch = cells.choose();
            const bool is_solution = branch.item == DancingCells::kNone;
            if (is_solution && search.reports(frames.size())) {
                ++outcome.solutions;
                if (search.found) search.found(chosen);
            }
            if (!is_solution && !branch.ways) trace(Move::stuck, branch.item);
            else cells.list(branch.item, waiting);
            if (is_solution) poller.spend(cover.options.width);
            const auto branching_key = [&](int32_t o) {
                return std::pair(cover.costs[o], search.seed ? mixed(o + mixed(search.seed)) : o);
            };
            std::sort(waiting.begin() + first, waiting.end(),
                      [&](int32_t a, int32_t b) { return branching_key(a) < branching_key(b); });
            waiting.erase(std::unique(waiting.begin() + first, waiting.end()), waiting.end());
            ways = std::min<size_t>(waiting.size() - first, is_solution ? SIZE_MAX : branch.ways);
        }
        frames.push_back({first, first, first + ways, cells.mark(), 0, cost, path});
    };

    int64_t cost = 0;
    if (search.first_option >= 0) {
        if (!cells.is_live(search.first_option)) return void(outcome.is_complete = true);
        cells.hide(search.first_option), cells.take(search.first_option);
        chosen.push_back(search.first_option);
        cost = cover.costs[search.first_option];
    }
    if (cost <= search.ceiling->get()) enter(cost, mixed(search.first_option));
    while (!frames.empty()) {
        Frame& frame = frames.back();
        if (frame.next > frame.first) {
            trace(Move::take_back, chosen.back());
            cells.take_back(chosen.back()), cells.unhide_to(frame.inner_mark);
            chosen.pop_back();
        }
        if (frame.next == frame.end || frame.cost + cover.costs[waiting[frame.next]] > search.ceiling->get()) {
            if (frame.next < frame.end) trace(Move::too_costly, waiting[frame.next]);
            cells.unhide_to(frame.mark);
            waiting.resize(frame.first);
            frames.pop_back();
            continue;
        }
        if (!search.count_node(outcome)) return;
        const int32_t option = waiting[frame.next++];
        cells.hide(option);
        frame.inner_mark = cells.mark();
        chosen.push_back(option);
        trace(Move::take, option);
        if (cells.take(option)) enter(frame.cost + cover.costs[option], mixed(frame.path + option));
    }
    outcome.is_complete = true;
}

std::vector<double> estimate_fewest(const Cover& cover, int64_t ceiling, int descents, Poller& poller) {
    DancingCells cells(cover, poller);
    std::vector<double> nodes{1};
    std::vector<int32_t> options, chosen;
    uint64_t random = 0;
    for (int descent = 0; descent < descents; ++descent) {
        const size_t mark = cells.mark();
        double weight = 1.0 / descents;
        // The limit keeps the weight finite.
        for (int64_t cost = 0; weight < 1e200; cost += cover.costs[chosen.back()]) {
            const DancingCells::Branch branch = cells.choose();
            options.clear();
            cells.list(branch.item, options);
            const auto end = std::partition(options.begin(), options.end(),
                                            [&](int32_t o) { return cost + cover.costs[o] <= ceiling; });
            const size_t ways =
                std::min<size_t>(end - options.begin(), branch.item == DancingCells::kNone ? SIZE_MAX : branch.ways);
            if (!ways) break;
            const size_t pick = (random = mixed(random)) % ways;
            // The search would have ruled the earlier options out by now.
            for (size_t i = 0; i <= pick; ++i)
                if (cells.is_live(options[i])) cells.hide(options[i]);
            chosen.push_back(options[pick]);
            if (!cells.take(options[pick])) break;
            nodes.resize(std::max(nodes.size(), chosen.size() + 1));
            nodes[chosen.size()] += weight *= ways;
        }
        for (; !chosen.empty(); chosen.pop_back()) cells.take_back(chosen.back());
        cells.unhide_to(mark);
    }
    return nodes;
}

}  // namespace xomino
