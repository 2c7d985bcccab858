#include "session/document.h"

#include "session/overloads.h"

namespace dapple::viewer {
namespace {

/// No two documents share one either, so a reload counts as a change.
std::uint64_t new_revision() {
    static std::uint64_t last = 0;
    return ++last;
}

std::pair<std::size_t, Index> subject_of(const Change& change) {
    const auto index_of = [](const auto& some) {
        if constexpr (requires { some.index; }) {
            return some.index;
        } else {
            return none;
        }
    };
    return {change.index(), std::visit(index_of, change)};
}

}  // namespace

TransformChange transform_of(const Node& node, Index index) {
    if (node.matrix) {
        return {index, *node.matrix};
    }
    return {index, NodeTransform{node.translation, node.rotation, node.scale}};
}

SkyChange sky_of(const Environment& environment) {
    return {environment.toward_sun, environment.intensity, environment.rotation};
}

Document::Document(Renderer& device_renderer, EditableScene loaded, const Settings& settings)
    : renderer(&device_renderer),
      shown(std::make_shared<Scene>(std::move(loaded.scene))),
      changed(std::move(loaded.edits)),
      current_revision(new_revision()),
      saved_revision(current_revision) {
    put_back(settings);
}

void Document::put_back(const Settings& settings) {
    renderer->set_scene(shown, settings);
}

Change Document::present_state(const Change& like) const {
    return std::visit(Overloads{[&](const TransformChange& some) -> Change {
                                    return transform_of(shown->nodes.at(some.index), some.index);
                                },
                                [&](const MaterialChange& some) -> Change {
                                    return MaterialChange{some.index, shown->materials.at(some.index)};
                                },
                                [&](const LightChange& some) -> Change {
                                    return LightChange{some.index, shown->lights.at(some.index)};
                                },
                                [&](const RuleChange& some) -> Change {
                                    return RuleChange{some.index, shown->landscape->rules.at(some.index)};
                                },
                                [&](const SkyChange&) -> Change { return sky_of(renderer->environment()); },
                                [&](const EnvironmentChange&) -> Change {
                                    return EnvironmentChange{std::make_shared<Environment>(renderer->environment()),
                                                             changed.environment_map};
                                }},
                      like);
}

void Document::perform(const Change& change) {
    std::visit(Overloads{[&](const TransformChange& some) {
                             changed.nodes.try_emplace(some.index, shown->nodes[some.index]);
                             std::visit([&](const auto& to) { renderer->set_transform(some.index, to); },
                                        some.transform);
                         },
                         [&](const MaterialChange& some) {
                             changed.materials.try_emplace(some.index, shown->materials[some.index]);
                             renderer->set_material(some.index, some.material);
                         },
                         [&](const LightChange& some) {
                             changed.lights.try_emplace(some.index, shown->lights[some.index]);
                             renderer->set_light(some.index, some.light);
                         },
                         [&](const RuleChange& some) {
                             changed.landscape = changed.landscape ? changed.landscape : shown->landscape;
                             auto landscape = std::make_shared<Landscape>(*shown->landscape);
                             landscape->rules[some.index] = some.rule;
                             renderer->set_landscape(std::move(landscape));
                         },
                         [&](const SkyChange& some) {
                             const SkyChange before = sky_of(renderer->environment());
                             if (some.toward_sun != before.toward_sun) {
                                 renderer->set_sun(some.toward_sun);
                             }
                             if (some.intensity != before.intensity) {
                                 renderer->set_environment_intensity(some.intensity);
                             }
                             if (some.rotation != before.rotation) {
                                 renderer->set_environment_rotation(some.rotation);
                             }
                             changed.environment_changed = true;
                         },
                         [&](const EnvironmentChange& some) {
                             renderer->set_environment(*some.environment);
                             changed.environment_changed = true;
                             changed.environment_map = some.map_file;
                         }},
               change);
}

void Document::apply(const Change& change) {
    Change before = present_state(change);
    perform(change);
    if (!in_gesture || subject_of(done.back().change) != subject_of(change)) {
        done.emplace_back(std::move(before), current_revision);
    }
    in_gesture = true;
    undone.clear();
    current_revision = new_revision();
}

void Document::travel(std::vector<Step>& from, std::vector<Step>& to) {
    end_gesture();
    if (from.empty()) {
        return;
    }
    Step back{present_state(from.back().change), current_revision};
    perform(from.back().change);
    current_revision = from.back().revision;
    from.pop_back();
    to.push_back(std::move(back));
}

void Document::undo() {
    travel(done, undone);
}

void Document::redo() {
    travel(undone, done);
}

void Document::mark_saved() {
    end_gesture();
    saved_revision = current_revision;
}

SceneEdits Document::edits_to_save() {
    // A scene's default sky depends on whether it has light of its own, which these edits may have changed.
    if (!shown->environment && !(changed.materials.empty() && changed.lights.empty() && changed.nodes.empty())) {
        perform(present_state(EnvironmentChange()));
    }
    return changed;
}

}  // namespace dapple::viewer
