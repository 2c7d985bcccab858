#include "audio/conductor.h"

#include <algorithm>

#include "base/log.h"
#include "dapple/landscape.h"
#include "dapple/weather.h"
#include "scene/context.h"
#include "scene/soundscape.h"

namespace dapple::audio {
namespace {

/// A scene's time that differs from the clock by more than this has been set, and has not run.
constexpr double longest_slip = 0.25;

/// A gibibyte of rays.
constexpr std::uint64_t most_connections = 1U << 25U;

Soundscape checked(Soundscape soundscape, const Scene& scene, int sample_rate) {
    validate_sample_rate(sample_rate);
    validate(soundscape, scene);
    return soundscape;
}

std::vector<AcousticSurface> surfaces_of(const Scene& scene, const Soundscape& soundscape) {
    std::vector<AcousticSurface> surfaces(std::max<std::size_t>(scene.materials.size(), 1));
    for (std::size_t index = 0; index < scene.materials.size(); ++index) {
        const AcousticMaterial material = acoustics_of(scene.materials[index], soundscape);
        const vec4 transmitted = to_glm(material.transmission);
        surfaces[index] = {.reflected = 1.0F - glm::max(to_glm(material.absorption), transmitted),
                           .transmitted = transmitted,
                           .scattering = material.scattering,
                           .rustles = material.rustles ? 1U : 0U};
    }
    return surfaces;
}

PathLayout layout_for(const Settings& settings, uint sources) {
    PathLayout layout{.paths = round_up<uint>(settings.sound_paths, GROUP_SIZE),
                      .bounces = static_cast<uint>(settings.sound_bounces),
                      .sources = sources};
    const std::uint64_t connections =
        std::min(std::uint64_t{layout.paths} * settings.sound_connections, most_connections / layout.bounces);
    const auto window = static_cast<uint>(connections / std::max(sources, 1U));
    layout.window = std::clamp(window / GROUP_SIZE * GROUP_SIZE, GROUP_SIZE, layout.paths);
    return layout;
}

}  // namespace

Conductor::Conductor(Renderer& renderer, Soundscape described, SoundLayout layout, int sample_rate, Pace chosen_pace)
    : mixer(layout, sample_rate),
      stage(renderer),
      soundscape(checked(std::move(described), stage.scene, sample_rate)),
      pace(chosen_pace),
      air(soundscape),
      shelf(sample_rate),
      voices(sample_rate),
      rustles(soundscape, shelf, emitters),
      whistles(soundscape) {
    for (const SoundSource& source : soundscape.sources) {
        play(source);
        emitters.back()->keeps_scene_time = true;
    }
}

void Conductor::play(SoundSource source) {
    validate(source, stage.scene);
    const Clip& clip = concerning(fmt::format("the sound '{}'", source.name),
                                  [&]() -> const Clip& { return shelf.clip(source.clip, source.loops); });
    Emitter& emitter = *emitters.emplace_back(std::make_shared<Emitter>(std::move(source), clip));
    emitter.played = -emitter.source.start.value_or(0);
    next_tracing = clock;
}

void Conductor::stop(std::string_view name) {
    for (const std::shared_ptr<Emitter>& emitter : emitters) {
        emitter->is_retired |= emitter->source.name == name;
    }
}

void Conductor::move(const Frame& frame, bool scene_has_jumped) {
    const dmat4 world_from_head = to_glm(frame.viewpoint.world_from_camera);
    listener_trail.add(clock, world_from_head[3], frame.cut || scene_has_jumped);
    listener = {listener_trail.now(), glm::transpose(dmat3(glm::normalize(dvec3(world_from_head[0])),
                                                           glm::normalize(dvec3(world_from_head[1])),
                                                           glm::normalize(dvec3(world_from_head[2]))))};
    const Pose& pose = stage.pose(frame.time);
    rustles.place(pose, listener.position);
    for (const std::shared_ptr<Emitter>& emitter : emitters) {
        const SoundSource& source = emitter->source;
        const dvec4 position(to_glm(source.position), 1);
        emitter->trail.add(clock, source.node == none ? position : pose.world_from_node[source.node] * position,
                           scene_has_jumped || (frame.cut && source.node == none));
    }
}

void Conductor::keep_time(Emitter& emitter, const Frame& frame, bool scene_has_jumped) {
    const bool scene_runs = scene_time != frame.time;
    const SoundSource& source = emitter.source;
    const bool is_endless = source.loops && !source.start;
    const double in_scene = frame.time - source.start.value_or(0);
    // One that was added a moment ago waits for its rays, so that its attack is not lost.
    const bool waits = !emitter.keeps_scene_time && !is_endless && emitter.played <= 0 && !emitter.hearing.is_known() &&
                       (emitter.voice || !emitter.is_audible);
    const bool is_held = emitter.keeps_scene_time && !is_endless && !scene_runs && emitter.played < 0;
    emitter.played += is_held ? 0 : frame.interval * emitter.pitch;
    emitter.played = waits ? std::min(emitter.played, 0.0) : emitter.played;
    // Once it has begun it runs on at its own speed, whatever the scene's.
    constexpr double longest_early_slip = 0.02;
    const bool has_slipped =
        scene_runs && emitter.played < 0 && std::abs(in_scene - emitter.played) > longest_early_slip;
    if (emitter.keeps_scene_time && (!scene_time || (!is_endless && (scene_has_jumped || has_slipped)))) {
        emitter.played = in_scene;
        voices.retake(emitter);
    }

    // A voice comes early enough for its reflections to be found, and stays until the last of them has arrived.
    constexpr double longest_echo = 1.5;
    const double lead = 0.1 + 3 * settings.sound_interval;
    const double flight = glm::distance(emitter.trail.now().position, listener.position) / air.speed;
    const bool is_over = !source.loops && emitter.played > emitter.clip->seconds() + flight + longest_echo;
    emitter.is_audible = is_endless || (!is_held && !is_over && emitter.played > -lead);
    emitter.is_retired |= is_over && !emitter.keeps_scene_time;
}

dvec3 Conductor::wind() const {
    if (soundscape.wind) {
        return to_glm(*soundscape.wind);
    }
    if (const std::optional<Weather> weather = weather_under(stage.scene, settings)) {
        return to_glm(weather->wind);
    }
    constexpr double fresh_breeze = 9;
    const LandscapeWind among_plants = stage.scene.landscape ? stage.scene.landscape->wind : LandscapeWind();
    return dvec3(among_plants.toward[0], 0, among_plants.toward[1]) * (fresh_breeze * among_plants.strength);
}

void Conductor::update(const Frame& frame, const Settings& requested) {
    requested.validate();
    const dmat4 placed = to_glm(frame.viewpoint.world_from_camera);
    if (!std::isfinite(frame.time + glm::length(placed[3]) + frame.interval) || frame.interval < 0 ||
        !std::isnormal(glm::determinant(dmat3(placed)))) {
        fail("the listener has no usable place, direction, time or interval");
    }
    settings = requested;
    clock += frame.interval;
    const double step = frame.time - scene_time.value_or(frame.time);
    const bool scene_has_jumped = step < 0 || (step > 0 && std::abs(step - frame.interval) > longest_slip);
    move(frame, scene_has_jumped);
    if (frame.cut || scene_has_jumped) {
        under_way = {};
    }
    for (const std::shared_ptr<Emitter>& emitter : emitters) {
        keep_time(*emitter, frame, scene_has_jumped);
    }
    scene_time = frame.time;

    rustles.update();
    whistles.update(pace == Pace::offline ? frame.time : clock, wind());
    voices.assign(emitters, listener.position, settings.sound_voices, clock);
    std::erase_if(emitters, [](const std::shared_ptr<Emitter>& emitter) { return emitter->is_retired; });
    startling.update(clock, frame.interval, emitters, listener, air);

    stage.poll();
    learn();
    constexpr double rounding = 1e-6;
    if (!tracing && (frame.cut || clock >= next_tracing - rounding)) {
        next_tracing = std::max(next_tracing + settings.sound_interval, clock + settings.sound_interval / 2);
        trace(frame);
    }
    write_score();
}

void Conductor::trace(const Frame& frame) {
    const auto start = [&] {
        if (const Geometry* geometry = stage.world_for(frame, settings)) {
            ask(*geometry);
        }
    };
    if (pace == Pace::live) {
        start();
        return;
    }
    stage.run_as_frame([&] {
        start();
        stage.wait();
        learn();
    });
}

void Conductor::ask(const Geometry& geometry) {
    Tracing asked{.question = SoundQuestion(geometry.origin), .listener = listener.position, .settings = settings};
    if (settings.sound_reflections > 0) {
        asked.mirrors = mirror_finder.mirrors();
    }
    surfaces = surfaces_of(geometry.scene, soundscape);  // Materials may have been added or edited
    traced.clear();
    asked.question.touching.rays.reserve(settings.sound_voices * (SIGHT_RAYS + 2 * asked.mirrors.size()));
    for (const std::shared_ptr<Emitter>& emitter : emitters) {
        if (emitter->voice) {
            // Where it is, and not where its sound left it: its own body has moved on too, and would be in the way.
            emitter->hearing.ask_for_sight(asked, emitter->trail.now().position, emitter->source.radius);
            traced.push_back(emitter);
        }
    }
    for (const std::shared_ptr<Emitter>& emitter : traced) {
        emitter->hearing.ask_for_ways(asked);
    }
    rustles.ask(asked);
    whistles.ask(asked, geometry, surfaces);
    startling.ask(asked, emitters);

    SoundQuestion& question = asked.question;
    question.paths = layout_for(settings, static_cast<uint>(traced.size()));
    question.paths.listener = listener.position - geometry.origin;
    question.earlier = under_way;
    question.seed = ++tracings * 0x9E3779B9U + static_cast<uint>(settings.seed) * 0x85EBCA6BU;
    question.air = air.loss;
    question.mirrors = settings.sound_reflections > 0;
    asked.answer = stage.send(surfaces, question);
    if (asked.answer) {
        under_way = asked.answer->under_way;
        question.earlier = {};
        tracing = std::move(asked);
    }
}

void Conductor::learn() {
    if (!tracing || tracing->answer->awaited > 0) {
        // Passes that were abandoned after a failure leave their answer to this alone.
        if (tracing && tracing->answer.use_count() == 1) {
            tracing.reset();
            under_way = {};
        }
        return;
    }
    const Tracing finished = *std::exchange(tracing, std::nullopt);
    mirror_finder.learn(finished.answer->facets, finished.listener);
    for (const std::shared_ptr<Emitter>& emitter : traced) {
        emitter->hearing.learn(finished, surfaces, air);
    }
    rustles.learn(*finished.answer, surfaces);
    whistles.learn(finished, surfaces, shelf, emitters);
    startling.learn(*finished.answer);
}

void Conductor::write_score() {
    Score& score = mixer.scores.draft();
    voices.lay_out(score);
    score.doppler = settings.sound_doppler;
    const float volume = std::pow(10.0F, settings.sound_volume / 20);
    for (const std::shared_ptr<Emitter>& emitter : emitters) {
        if (!emitter->voice || !emitter->hearing.is_known()) {
            continue;
        }
        Cue& cue = score.cues[*emitter->voice];
        cue.clip = emitter->clip;
        cue.take = emitter->take;
        cue.played = emitter->played;
        cue.pitch = emitter->pitch;
        emitter->hearing.cue(emitter->trail, listener, air, settings, cue);
        const float gain = volume * emitter->gain() * emitter->level;
        const bool loop_has_start = emitter->source.loops && emitter->source.start;
        for (Arrival& arrival : cue.arrivals) {
            arrival.gains *= loop_has_start && emitter->played < arrival.delay ? 0 : gain;
        }
    }
    mixer.scores.publish();
}

std::vector<HeardSource> Conductor::heard() const {
    std::vector<HeardSource> sources;
    for (const std::shared_ptr<Emitter>& emitter : emitters) {
        if (emitter->voice && emitter->hearing.is_known()) {
            HeardSource& source =
                sources.emplace_back(emitter->hearing.report(emitter->trail, listener, air, settings));
            source.name = emitter->source.name;
            source.startled = emitter->is_startled;
        }
    }
    return sources;
}

}  // namespace dapple::audio
