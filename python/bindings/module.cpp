#include "bindings.h"

NB_MODULE(_core, module) {
    using namespace dapple::python;
    module.attr("version") = DAPPLE_VERSION;
    const nb::exception<dapple::Error> error(module, "Error", PyExc_RuntimeError);
    bind_values(module);
    bind_scene(module);
    bind_renderer(module);
}
