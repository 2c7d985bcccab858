#include "dapple/sound.h"

#include <nanobind/stl/function.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "bindings.h"

namespace dapple::python {
namespace {

template <typename Work>
auto without_gil(const Work& work) {
    const nb::gil_scoped_release released;
    return work();
}

Output<float> samples_of(Recording recording) {
    const std::size_t frames = recording.frames();
    return array_of<float>(std::move(recording.samples), {frames, static_cast<std::size_t>(recording.channels)});
}

}  // namespace

void bind_sound(nb::module_& module) {
    module.def("record_sound", [](Renderer& renderer, const std::function<Viewpoint(double)>& listener, double start,
                                  double seconds, int sample_rate, const Settings& shared) {
        const Settings settings = shared;  // Another thread may change them
        return samples_of(without_gil(
            [&] { return record_sound(renderer, {listener, start, seconds, sample_rate}, settings, check_signals); }));
    });
    module.def("impulse_response", [](Renderer& renderer, const Frame& frame, const Double3& source, int sample_rate,
                                      const Settings& shared) {
        const Settings settings = shared;
        ImpulseResponse response =
            without_gil([&] { return impulse_response(renderer, frame, {.position = source}, settings, sample_rate); });
        std::vector<std::pair<float, float>> bands;
        bands.reserve(sound_bands.size());
        for (std::size_t band = 0; band < sound_bands.size(); ++band) {
            bands.emplace_back(sound_bands[band], response.band_times[band]);
        }
        return std::tuple(samples_of(std::move(response.recording)), response.reverberation_time, bands);
    });
    module.def("write_sound",
               [](const std::filesystem::path& file, const Input<float, -1, -1>& samples, int sample_rate) {
                   const std::span<const float> values = span_of<float>(samples);
                   write_sound(file, {sample_rate, static_cast<int>(samples.shape(1)), {values.begin(), values.end()}});
               });
}

}  // namespace dapple::python
