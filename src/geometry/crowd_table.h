// What the device knows of a crowd, and the passes that place and bend its members.
#ifndef DAPPLE_GEOMETRY_CROWD_TABLE_H
#define DAPPLE_GEOMETRY_CROWD_TABLE_H

#include "geometry/instance.h"

SHARED_BEGIN

const uint PAGE_SLOTS = GROUP_SIZE;
const uint MOST_PUSHES = 8u;

// A plant or a rock as it stands in still air.
struct Member {
    vec3 position;
    uint kind;
    vec4 rotation;  // A quaternion
    vec2 scale;     // Across and up
    float range;    // It shrinks to nothing just before this distance. 0 for a slot that is not used
    uint tint;
};
BUFFER_OF(Member, 16);

// One variant of a species, at a scale of 1.
struct MemberKind {
    vec4 distances;  // From which each simpler form is used
    uint nearest;    // Stock meshes
    uint first_simpler;
    float middle;  // The height and the radius of a sphere around it
    float radius;
    float height;
    float spread;  // From its axis
    float sway;
    float yield;
};
BUFFER_OF(MemberKind, 16);

// What a slot shows.
struct MemberChoice {
    uint mesh;   // Of the stock, or ABSENT
    uint stamp;  // The update that last changed its instances, times two; plus one if that was a motion
};
BUFFER_OF(MemberChoice, 8);

struct CrowdPage {
    uint page;
    uint filled;  // The update that gave it its members, or ABSENT if it has been given up
};
BUFFER_OF(CrowdPage, 8);

// A pusher, and where it was a moment ago: plants there are just back upright.
struct Push {
    vec3 now;
    float radius;
    vec3 earlier;
    float unused;
};

// All that bends plants at one moment.
struct Stirring {
    Push pushes[MOST_PUSHES];
    uint push_count;
    float time;
    vec2 wind;  // Its direction on the map, times its strength
    float gust_size;
};

// Times sway and the wind's strength: how far a gust can lean a plant, and how far a pose can move its tips.
const float MOST_LEAN = 1.3f;
const float MOST_FLUTTER = 1.4f;

struct CrowdPlace {
    IN(CrowdPage) pages;
    IN(Member) members;
    IN(MemberKind) kinds;
    IN(Instance) prototypes;  // parts_per_member for each stock mesh
    OUT(MemberChoice) choices;
    OUT(Instance) instances;
    OUT(mat4x3) previous_transforms;
    Stirring stirring;
    vec3 camera;
    vec2 origin;  // Of the device's world, on the map
    float detail;
    float range;
    uint page_count;
    uint first_instance;
    uint parts_per_member;
    uint update;
    uint is_stirred;  // Whether `stirring` is new
};

// Up to GROUP_SIZE vertices of a stock mesh that is posed.
struct PoseGroup {
    uint rest;  // In GeometryTable::positions
    uint posed;
    uint previous;
    uint count;
    float spread;
    float sway;
    float flutter;  // 1 for leaves
    float unused;
};
BUFFER_OF(PoseGroup, 16);

struct CrowdPose {
    IN(PoseGroup) groups;
    OUT(vec3) positions;
    uint group_count;
    float time;
    float strength;
};

// Applies a material's deformation to positions that have just been posed.
struct CustomDeform {
    OUT(vec3) positions;
    OUT(uint) directions;
    IN(vec2) uvs;
    Streams posed;
    uint source_normals;
    uint vertex_count;
    vec3 center;  // That was subtracted from the positions
    vec3 lower;   // They stay within this box
    vec3 upper;
    vec3 toucher;
    float touch;
    float time;
    float step;  // Small beside the mesh
};

SHARED_END

#endif
