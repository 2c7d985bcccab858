#include "physics/tumble.h"

#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <deque>
#include <optional>

namespace dapple {
namespace {

constexpr int steps_per_key = 3;
constexpr int most_keys = 400;
constexpr float friction = 0.8F;

/// Cut faces touch, and would fly apart if their margins overlapped.
constexpr float hull_shrinkage = 0.96F;

/// The solver is unstable where one body is many times heavier than another.
constexpr float least_mass_share = 0.05F;

btVector3 to_bullet(const vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

vec3 extent_of(const TumblingBody& body) {
    Bounds bounds;
    std::ranges::for_each(body.hull, [&](const vec3& point) { bounds.grow(point); });
    return glm::max(bounds.extent(), 0.05F * glm::length(bounds.extent()) + 1e-4F);
}

float volume_of(const TumblingBody& body) {
    const vec3 extent = extent_of(body);
    return extent.x * extent.y * extent.z;
}

BodyPose pose_of(const btRigidBody& body) {
    const btVector3& position = body.getWorldTransform().getOrigin();
    const btQuaternion rotation = body.getWorldTransform().getRotation();
    return {{position.x(), position.y(), position.z()}, {rotation.x(), rotation.y(), rotation.z(), rotation.w()}};
}

void add_body(const TumblingBody& source, float mass, std::deque<btConvexHullShape>& hulls,
              std::deque<btRigidBody>& bodies) {
    const vec3 extent = extent_of(source);
    const float thinnest = std::min({extent.x, extent.y, extent.z});
    btConvexHullShape& hull = hulls.emplace_back();
    hull.setMargin(std::min(0.02F * thinnest, 0.02F));
    for (const vec3& point : source.hull) {
        hull.addPoint(to_bullet(point * hull_shrinkage));
    }
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &hull);
    hull.calculateLocalInertia(mass, info.m_localInertia);
    const vec4 turn(std::bit_cast<dvec4>(source.start.rotation));
    info.m_startWorldTransform = btTransform({turn.x, turn.y, turn.z, turn.w}, to_bullet(source.start.position));
    info.m_friction = friction;
    info.m_linearDamping = 0.05F;
    info.m_angularDamping = 0.35F;
    info.m_linearSleepingThreshold = 0.15F;
    info.m_angularSleepingThreshold = 0.4F;
    btRigidBody& body = bodies.emplace_back(info);
    if (mass > 0) {
        body.setLinearVelocity(to_bullet(source.velocity));
        body.setAngularVelocity(to_bullet(source.spin));
        body.setCcdMotionThreshold(0.3F * thinnest);
        body.setCcdSweptSphereRadius(0.15F * thinnest);
    }
}

/// Bullet's sweep can miss, and triangles have no inside to push a piece out of. So a centre that has crossed one is
/// put back, and stops moving toward it.
void keep_from_crossing(btRigidBody& body, const btVector3& from, btRigidBody& ground) {
    const btVector3 to = body.getWorldTransform().getOrigin();
    if (to == from) {
        return;
    }
    btCollisionWorld::ClosestRayResultCallback hit(from, to);
    btCollisionWorld::rayTestSingle(btTransform(btQuaternion::getIdentity(), from),
                                    btTransform(btQuaternion::getIdentity(), to), &ground, ground.getCollisionShape(),
                                    ground.getWorldTransform(), hit);
    if (hit.hasHit()) {
        const btVector3& normal = hit.m_hitNormalWorld;
        body.getWorldTransform().setOrigin(from);
        body.setLinearVelocity(body.getLinearVelocity() - normal * normal.dot(body.getLinearVelocity()));
    }
}

}  // namespace

std::vector<std::vector<BodyPose>> tumble(std::span<const TumblingBody> bodies, std::span<const mat3> triangles) {
    float heaviest = 0;
    for (const TumblingBody& body : bodies) {
        heaviest = std::max(heaviest, volume_of(body));
    }
    std::deque<btConvexHullShape> hulls;
    std::deque<btRigidBody> rigid;
    for (const TumblingBody& body : bodies) {
        add_body(body, body.is_rooted ? 0 : std::max(volume_of(body) / heaviest, least_mass_share), hulls, rigid);
    }
    btTriangleMesh ground_mesh;
    for (const mat3& corners : triangles) {
        ground_mesh.addTriangle(to_bullet(corners[0]), to_bullet(corners[1]), to_bullet(corners[2]));
    }
    std::optional<btBvhTriangleMeshShape> ground;
    if (!triangles.empty()) {
        rigid.emplace_back(0, nullptr, &ground.emplace(&ground_mesh, true)).setFriction(friction);
    }

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
    world.setGravity({0, -9.81F, 0});
    for (btRigidBody& body : rigid) {
        world.addRigidBody(&body);
    }

    std::vector<std::vector<BodyPose>> poses(bodies.size());
    std::vector<btVector3> before(bodies.size());
    const auto is_moving = [](const btRigidBody& body) { return !body.isStaticObject() && body.isActive(); };
    for (int key = 0; key < most_keys && (key == 0 || std::ranges::any_of(rigid, is_moving)); ++key) {
        for (std::size_t index = 0; index < bodies.size(); ++index) {
            poses[index].push_back(pose_of(rigid[index]));
        }
        for (int step = 0; step < steps_per_key; ++step) {
            for (std::size_t index = 0; index < bodies.size(); ++index) {
                before[index] = rigid[index].getWorldTransform().getOrigin();
            }
            world.stepSimulation(static_cast<btScalar>(seconds_per_tumble_key / steps_per_key), 0);
            for (std::size_t index = 0; ground && index < bodies.size(); ++index) {
                keep_from_crossing(rigid[index], before[index], rigid.back());
            }
        }
    }
    return poses;
}

}  // namespace dapple
