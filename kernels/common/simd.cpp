// Finds the instruction sets that this machine has, and holds the one in use.
#include "common/simd.hpp"

#include <stdexcept>

namespace xomino {
namespace {

struct Choice {
    const char* name;
    Isa isa;
};

std::vector<Choice> choices() {
    std::vector<Choice> found;
#if defined(__x86_64__)
    __builtin_cpu_init();
    const bool bits = __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    if (bits && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
        __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("gfni"))
        found.push_back({"avx512", Isa::avx512});
    if (bits && __builtin_cpu_supports("avx2")) found.push_back({"avx2", Isa::avx2});
#endif
    found.push_back({"portable", Isa::portable});
    found.push_back({"wide", Isa::wide});
    return found;
}

}  // namespace

std::atomic<Isa> active_isa{choices().front().isa};

std::vector<std::string> available_isas() {
    std::vector<std::string> names;
    for (const Choice& choice : choices()) names.push_back(choice.name);
    return names;
}

std::string isa_name() {
    for (const Choice& choice : choices())
        if (choice.isa == active_isa) return choice.name;
    return {};
}

void use_isa(const std::string& name) {
    for (const Choice& choice : choices())
        if (name == choice.name) return active_isa.store(choice.isa);
    throw std::invalid_argument("this machine has no instruction path named " + name);
}

}  // namespace xomino
