#include <tbb/parallel_for.h>

#include "trace/backend.h"
#include "trace/embree/scenes.h"
#include "trace/walk.h"

namespace dapple::trace {
namespace {

constexpr uint rays_per_task = 512;

/// What the filter needs. Embree hands back the address of the first member.
struct Context {
    RTCRayQueryContext base{};
    const EmbreeScenes* scenes = nullptr;
    const EmbreeScenes::Root* root = nullptr;
    const WorldTable* world = nullptr;
    const Ray* rays = nullptr;       ///< By Embree's ray ID
    const Passed* passed = nullptr;  ///< Set during a walk
    bool* front = nullptr;           ///< Likewise: the side of the last triangle accepted, which is the closest

    [[nodiscard]] Candidate candidate(uint object, uint batch, uint triangle, vec2 weights) const {
        const Object place = root->shape != ABSENT ? Object{root->shape, 0} : root->objects[object];
        return {scenes->first_source(place.shape, batch) + triangle, place.first_instance, weights};
    }
};

void filter(const RTCFilterFunctionNArguments* arguments) {
    const Context& context = *reinterpret_cast<const Context*>(arguments->context);
    const WorldTable& world = *context.world;
    RTCRayN* rays = arguments->ray;
    RTCHitN* hits = arguments->hit;
    const uint width = arguments->N;
    for (uint lane = 0; lane < width; ++lane) {
        if (arguments->valid[lane] == 0) {
            continue;
        }
        const Candidate candidate = context.candidate(
            RTCHitN_instID(hits, width, lane, 0), RTCHitN_geomID(hits, width, lane), RTCHitN_primID(hits, width, lane),
            {RTCHitN_u(hits, width, lane), RTCHitN_v(hits, width, lane)});
        // Both are in the shape's space.
        const bool front = (RTCHitN_Ng_x(hits, width, lane) * RTCRayN_dir_x(rays, width, lane)) +
                               (RTCHitN_Ng_y(hits, width, lane) * RTCRayN_dir_y(rays, width, lane)) +
                               (RTCHitN_Ng_z(hits, width, lane) * RTCRayN_dir_z(rays, width, lane)) <
                           0;
        const uint flags = context.rays[RTCRayN_id(rays, width, lane)].flags;
        const bool walking = context.passed != nullptr;
        const bool skipped = !front && is_skipped(flags, front, world.sources.at[candidate.source].member);
        if (skipped || !counts(world, candidate, front, RTCRayN_tfar(rays, width, lane), flags, walking,
                               walking ? *context.passed : Passed{})) {
            arguments->valid[lane] = 0;
        } else if (walking) {
            *context.front = front;
        }
    }
}

/// Answers a stretch of a queue on one thread.
class Worker {
public:
    Worker(const EmbreeScenes& scenes, const Job& work) : job(work), context{.scenes = &scenes, .world = &job.world} {
        rtcInitRayQueryContext(&context.base);
    }

    void answer(uint question, uint index) {
        Ray ray = job.rays.at[index];
        ray.flags &= job.kept_flags;
        context.rays = &ray;
        if (question == FIND_CLOSEST) {
            job.hits.at[index] = closest(ray, 0);
        } else if (question == FIND_ANY) {
            job.answers.at[index] = is_occluded(ray) ? job.if_met : job.if_clear;
        } else if (job.answers.at[index] != 0 && is_traced(ray)) {
            job.answers.at[index] = walk_through(ray);
        }
        context.rays = nullptr;
    }

private:
    static RTCRay convert(const Ray& ray, float from) {
        return {ray.origin.x,    ray.origin.y,        ray.origin.z,    from,
                ray.direction.x, ray.direction.y,     ray.direction.z, 0,
                ray.reach,       ray.flags & MASK_ALL};
    }

    template <typename Arguments>
    Arguments arguments_for(uint ray_flags) {
        const bool filters_all = (ray_flags & RAY_SKIPS_BACKS) != 0 || context.passed != nullptr;
        return {.flags = filters_all ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER : RTC_RAY_QUERY_FLAG_NONE,
                .feature_mask = RTC_FEATURE_FLAG_ALL,
                .context = &context.base,
                .filter = filter};
    }

    Hit closest(const Ray& ray, float from) {
        Hit hit{.instance = ABSENT};
        if (!is_traced(ray)) {
            return hit;
        }
        RTCRayHit query{.ray = convert(ray, from)};
        auto arguments = arguments_for<RTCIntersectArguments>(ray.flags);
        for (const EmbreeScenes::Root& root : context.scenes->roots) {
            if ((root.mask & ray.flags) == 0) {
                continue;
            }
            context.root = &root;
            query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
            rtcIntersect1(root.scene, &query, &arguments);
            if (query.hit.geomID != RTC_INVALID_GEOMETRY_ID) {
                const Candidate met = context.candidate(query.hit.instID[0], query.hit.geomID, query.hit.primID, {});
                hit = hit_of(job.world, met.source, met.first_instance, query.ray.tfar);
            }
        }
        return hit;
    }

    bool is_occluded(const Ray& ray) {
        if (!is_traced(ray)) {
            return false;
        }
        RTCRay query = convert(ray, 0);
        auto arguments = arguments_for<RTCOccludedArguments>(ray.flags);
        for (const EmbreeScenes::Root& root : context.scenes->roots) {
            if ((root.mask & ray.flags) != 0 && query.tfar >= 0) {
                context.root = &root;
                rtcOccluded1(root.scene, &query, &arguments);
            }
        }
        return query.tfar < 0;
    }

    uint walk_through(const Ray& ray) {
        Walk walk = begin_walk();
        bool front = false;
        context.passed = &walk.passed;
        context.front = &front;
        while (walk.going) {
            const Hit hit = closest(search_ray(job.world, ray), walk.passed.from);
            walk = walk_on(job.world, ray, walk, {hit, front});
        }
        context.passed = nullptr;
        context.front = nullptr;
        return end_walk(walk, ray);
    }

    const Job& job;
    Context context;
};

class EmbreeBackend final : public Backend {
public:
    EmbreeBackend(FrameGraph& graph, const World& source)
        : world(source), scenes(std::make_shared<EmbreeScenes>(world)) {
        if (!world.moving.empty()) {
            update(graph);
        }
    }

    void update(FrameGraph& graph) override {
        std::vector<mat4x3> transforms;
        transforms.reserve(world.moving.size());
        for (const Object& object : world.moving) {
            transforms.push_back(world.is_present(object) ? world.world_from_shape(object) : mat4x3(0));
        }
        graph.host("trace.update", [target = scenes, transforms = std::move(transforms),
                                    positions = on_host(world.geometry.positions, gpu::Access::read)] {
            target->update(transforms, positions);
        });
    }

    void trace(FrameGraph& graph, const Request& request) override {
        graph.host(request.name,
                   [source = scenes, job = request.job(world, Side::host), question = request.variant & QUESTION_BITS] {
                       const uint count = std::min(*job.count.at, job.capacity);
                       tbb::parallel_for(0U, count, rays_per_task, [&](uint first) {
                           Worker worker(*source, job);
                           for (uint index = first; index < std::min(first + rays_per_task, count); ++index) {
                               worker.answer(question, index);
                           }
                       });
                   });
    }

private:
    const World& world;
    std::shared_ptr<EmbreeScenes> scenes;  ///< Shared with passes that have not run yet
};

}  // namespace

std::unique_ptr<Backend> make_embree_backend(FrameGraph& graph, const World& world) {
    return std::make_unique<EmbreeBackend>(graph, world);
}

}  // namespace dapple::trace
