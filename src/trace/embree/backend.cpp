#include <tbb/parallel_for.h>

#include "trace/backend.h"
#include "trace/embree/scenes.h"
#include "trace/walk.h"

namespace dapple::trace {
namespace {

constexpr uint packet_size = 16;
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

    [[nodiscard]] Candidate candidate(uvec2 object, uint batch, uint triangle, vec2 weights) const {
        const Object place = root->shape != ABSENT
                                 ? Object{root->shape, 0}
                                 : (root->plots.empty() ? root->objects[object.x] : root->plots[object.x][object.y]);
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
        const Candidate candidate =
            context.candidate({RTCHitN_instID(hits, width, lane, 0), RTCHitN_instPrimID(hits, width, lane, 0)},
                              RTCHitN_geomID(hits, width, lane), RTCHitN_primID(hits, width, lane),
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

    void answer_each(uint question, uint first, uint count) {
        for (uint index = first; index < first + count; ++index) {
            answer(question, index);
        }
        name_hits(question, first, count);
    }

    /// Not for walks.
    void answer_in_packets(uint question, uint first, uint count) {
        for (uint offset = 0; offset < count; offset += packet_size) {
            answer_packet(question, first + offset, std::min(packet_size, count - offset));
        }
        name_hits(question, first, count);
    }

private:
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

    /// Until then a hit holds its object's first instance and its source. Looking those up in a loop of their own lets
    /// the cache misses overlap.
    void name_hits(uint question, uint first, uint count) const {
        for (uint index = first; question == FIND_CLOSEST && index < first + count; ++index) {
            job.hits.at[index] = named(job.hits.at[index]);
        }
    }

    [[nodiscard]] Hit named(const Hit& hit) const {
        return hit.instance == ABSENT ? hit : hit_of(job.world, hit.triangle, hit.instance, hit.distance);
    }

    [[nodiscard]] Hit unnamed_hit(uvec2 object, uint batch, uint triangle, float distance) const {
        const Candidate met = context.candidate(object, batch, triangle, {});
        return {met.first_instance, met.source, distance};
    }

    void answer_packet(uint question, uint first, uint count) {
        std::array<Ray, packet_size> rays{};
        alignas(RTCRayHit16) std::array<int, packet_size> valid{};
        RTCRayHit16 query{};
        RTCRay16& lanes = query.ray;
        uint flags = 0;
        for (uint lane = 0; lane < count; ++lane) {
            Ray& ray = rays[lane] = job.rays.at[first + lane];
            ray.flags &= job.kept_flags;
            if (is_traced(ray)) {
                flags |= ray.flags;
                valid[lane] = -1;
                std::tie(lanes.org_x[lane], lanes.org_y[lane], lanes.org_z[lane], lanes.tfar[lane]) =
                    std::tie(ray.origin.x, ray.origin.y, ray.origin.z, ray.reach);
                std::tie(lanes.dir_x[lane], lanes.dir_y[lane], lanes.dir_z[lane]) =
                    std::tie(ray.direction.x, ray.direction.y, ray.direction.z);
                lanes.mask[lane] = ray.flags & MASK_ALL;
                lanes.id[lane] = lane;
            }
            if (question == FIND_CLOSEST) {
                job.hits.at[first + lane] = {.instance = ABSENT};
            }
        }
        context.rays = rays.data();
        for (const EmbreeScenes::Root& root : context.scenes->roots) {
            if ((root.mask & flags) == 0) {
                continue;
            }
            context.root = &root;
            if (question == FIND_ANY) {
                auto arguments = arguments_for<RTCOccludedArguments>(flags, true);
                rtcOccluded16(valid.data(), root.scene, &lanes, &arguments);
                continue;
            }
            auto arguments = arguments_for<RTCIntersectArguments>(flags, true);
            RTCHit16& met = query.hit;
            std::ranges::fill(met.geomID, RTC_INVALID_GEOMETRY_ID);
            rtcIntersect16(valid.data(), root.scene, &query, &arguments);
            for (uint lane = 0; lane < count; ++lane) {
                if (met.geomID[lane] != RTC_INVALID_GEOMETRY_ID) {
                    job.hits.at[first + lane] = unnamed_hit({met.instID[0][lane], met.instPrimID[0][lane]},
                                                            met.geomID[lane], met.primID[lane], lanes.tfar[lane]);
                }
            }
        }
        for (uint lane = 0; question == FIND_ANY && lane < count; ++lane) {
            job.answers.at[first + lane] = lanes.tfar[lane] < 0 ? job.if_met : job.if_clear;
        }
        context.rays = nullptr;
    }

    static RTCRay convert(const Ray& ray, float from) {
        return {ray.origin.x,    ray.origin.y,        ray.origin.z,    from,
                ray.direction.x, ray.direction.y,     ray.direction.z, 0,
                ray.reach,       ray.flags & MASK_ALL};
    }

    template <typename Arguments>
    Arguments arguments_for(uint ray_flags, bool coherent = false) {
        const bool filters_all =
            ((ray_flags & RAY_SKIPS_BACKS) != 0 && context.scenes->has_single_sided) || context.passed != nullptr;
        return {.flags = static_cast<RTCRayQueryFlags>((filters_all ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER : 0) |
                                                       (coherent ? RTC_RAY_QUERY_FLAG_COHERENT : 0)),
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
                hit = unnamed_hit({query.hit.instID[0], query.hit.instPrimID[0]}, query.hit.geomID, query.hit.primID,
                                  query.ray.tfar);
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
            const Hit hit = named(closest(search_ray(job.world, ray), walk.passed.from));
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
        update(graph);
    }

    void update(FrameGraph& graph) override {
        const Geometry& geometry = world.geometry;
        if (const Crowd* crowd = geometry.crowd.get(); crowd != nullptr && crowd->updates > 0) {
            graph.host("trace.update",
                       [target = scenes, state = EmbreeScenes::CrowdState{
                                             crowd->stock, crowd->plots, on_host(crowd->choices, gpu::Access::read),
                                             on_host(geometry.instance_buffer, gpu::Access::read),
                                             on_host(geometry.positions, gpu::Access::read), crowd->first_instance,
                                             crowd->updates, crowd->poses}] { target->follow_crowd(state); });
        }
        if (world.moving.empty()) {
            return;
        }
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
        const uint question = request.variant & QUESTION_BITS;
        graph.host(request.name, [source = scenes, job = request.job(world, Side::host), question,
                                  in_packets = request.queue.coherent && question != WALK_THROUGH] {
            const uint count = std::min(*job.count.at, job.capacity);
            tbb::parallel_for(0U, count, rays_per_task, [&](uint first) {
                Worker worker(*source, job);
                if (in_packets) {
                    worker.answer_in_packets(question, first, std::min(rays_per_task, count - first));
                } else {
                    worker.answer_each(question, first, std::min(rays_per_task, count - first));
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
