// The module xomino._kernels. Its types are in src/_kernels.pyi.
// The bindings are headers of this one file, since each further file would spend 15 s on compiling pybind11 again.
#include "bind/beam.hpp"
#include "bind/bind.hpp"
#include "bind/codes.hpp"
#include "bind/cover.hpp"
#include "bind/gf2.hpp"
#include "bind/matchings.hpp"
#include "bind/modular.hpp"
#include "bind/sliding.hpp"
#include "common/lifeline.hpp"
#include "common/simd.hpp"

namespace xomino {
namespace {

unsigned long main_thread;

void run_signal_handlers() {
    if (PyThread_get_thread_ident() != main_thread) return;
    with_gil([] {
        if (PyErr_CheckSignals()) throw py::error_already_set();
    });
}

}  // namespace
}  // namespace xomino

PYBIND11_MODULE(_kernels, module) {
    using namespace xomino;
    main_thread = py::module_::import("threading").attr("main_thread")().attr("ident").cast<unsigned long>();
    handle_signals = run_signal_handlers;

    py::register_exception<Stopped>(module, "Stopped");
    py::class_<Stop, std::shared_ptr<Stop>>(module, "Stop")
        .def(py::init<double, std::shared_ptr<Stop>>(), py::arg("seconds") = std::numeric_limits<double>::infinity(),
             py::arg("parent") = py::none())
        .def("set", &Stop::set)
        .def("is_set", &Stop::is_set)
        .def("check", &Stop::check);
    module.def("end_with_parent", end_with_parent);
    module.def("available_isas", available_isas);
    module.def("isa", isa_name);
    module.def("use_isa", use_isa);

    bind_gf2(module);
    bind_codes(module);
    bind_modular(module);
    bind_cover(module);
    bind_beam(module);
    bind_matchings(module);
    bind_sliding(module);
}
