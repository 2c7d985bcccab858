// Edits of weather and effects. Each frame compares them with what the device has, so an edit only replaces them.
#include "physics/wreckage.h"
#include "render/renderer_state.h"
#include "scene/validate_living.h"

namespace dapple {
namespace {

template <typename Part>
void replace_in_effects(Scene& scene, Part Effects::* member, Part part) {
    Effects effects = scene.effects ? *scene.effects : Effects();
    effects.*member = std::move(part);
    validate(effects, scene);
    scene.effects = std::make_shared<const Effects>(std::move(effects));
}

}  // namespace

bool LiveScene::strike(const Blow& blow) {
    Scene& target = edit();
    if (!dapple::strike(target, blow)) {
        return false;
    }
    for (const AnimationChannel& channel :
         target.animations[target.effects->destruction.wreckage->animation].channels) {
        poser.note_edit(channel.node);
    }
    return true;
}

bool Renderer::strike(const Blow& blow) {
    return state->scene().strike(blow);
}

void Renderer::set_weather(std::optional<Weather> weather) {
    if (weather) {
        validate(*weather);
    }
    state->scene().edit().weather = weather ? std::make_shared<const Weather>(std::move(*weather)) : nullptr;
}

void Renderer::set_particles(std::vector<ParticleEffect> effects) {
    replace_in_effects(state->scene().edit(), &Effects::particles, std::move(effects));
}

void Renderer::set_ruins(std::vector<Ruin> ruins) {
    replace_in_effects(state->scene().edit(), &Effects::ruins, std::move(ruins));
}

}  // namespace dapple
