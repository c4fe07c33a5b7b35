// Takes the assemblies of one puzzle apart. What it learns from one of them serves the others.
#pragma once

#include "sliding/first_split.hpp"
#include "sliding/locks.hpp"

namespace xomino {

// One split of a part of an assembly. Here pieces go by their places in the assembly.
struct Separation {
    std::vector<Slide> slides;
    Slide leaving;  // by its first step
    std::vector<int32_t> staying;
};

// Only one thread may use it at a time.
class Disassembler {
public:
    static constexpr int32_t kNoGroup = -1;

    explicit Disassembler(std::vector<Track> tracks) : poses_(std::move(tracks)) {}

    // Gives a placed piece its number. Pieces of one group need not come apart.
    int32_t add(const std::vector<Cell>& cells, const std::vector<uint8_t>& phases, int32_t group);
    size_t size() const { return pieces_.size(); }

    // Slides that free all of these pieces, which they name by their places in `assembly`; or nothing, if there are
    // none. It throws bad_alloc when a search would take more than `most_bytes`.
    std::optional<std::vector<Slide>> take_apart(const std::vector<int32_t>& assembly, size_t most_bytes,
                                                 Poller& poller);

private:
    struct Piece {
        Body body;
        int32_t group;
    };

    bool may_stay_together(const std::vector<int32_t>& pieces) const;

    Poses poses_;
    std::vector<Piece> pieces_;
    Locks locks_;
};

// All slides in order, with the pieces that leave going so far that no later move on either side meets the other.
// Each separation comes before those of its two sides. The bodies have made their slides, but none has left.
std::vector<Slide> spaced_slides(const Poses& poses, const std::vector<Body>& bodies,
                                 const std::vector<Separation>& separations);

}  // namespace xomino
