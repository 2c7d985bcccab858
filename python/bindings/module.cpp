#include "bindings.h"

void dapple::python::check_signals(double /*share*/) {
    const nb::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
    }
}

NB_MODULE(_core, module) {
    using namespace dapple::python;
    module.attr("version") = DAPPLE_VERSION;
    const nb::exception<dapple::Error> error(module, "Error", PyExc_RuntimeError);
    bind_values(module);
    bind_scene(module);
    bind_renderer(module);
    bind_sound(module);
}
