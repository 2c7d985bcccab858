// The ray pipeline's payload: plain words, so that each question carries only as many as it needs.
#extension GL_EXT_ray_tracing : require

#include "trace/driver/common.glsl"

const uint PAYLOAD_SOURCE = 0u;  // ABSENT after a miss
const uint PAYLOAD_FIRST_INSTANCE = 1u;
const uint PAYLOAD_DISTANCE = 2u;
const uint PAYLOAD_FRONT = 3u;
const uint PAYLOAD_BEYOND = 4u;  // Of Passed, whose `from` is where the ray starts
const uint PAYLOAD_FACES = 5u;
const uint PAYLOAD_WORDS = WALKING ? 9u : ((VARIANT & QUESTION_BITS) == FIND_ANY ? 1u : 4u);

// Keeps the index inside the array in the variants that never get there.
#define PAYLOAD(word) payload[(word) % PAYLOAD_WORDS]
