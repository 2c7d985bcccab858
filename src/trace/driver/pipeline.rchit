#include "trace/driver/payload.glsl"

layout(location = 0) rayPayloadInEXT uint payload[PAYLOAD_WORDS];

void main() {
    const Candidate hit = candidate_of(gl_InstanceCustomIndexEXT, gl_GeometryIndexEXT, gl_PrimitiveID, vec2(0.0));
    PAYLOAD(PAYLOAD_SOURCE) = hit.source;
    PAYLOAD(PAYLOAD_FIRST_INSTANCE) = hit.first_instance;
    PAYLOAD(PAYLOAD_DISTANCE) = floatBitsToUint(gl_HitTEXT);
    PAYLOAD(PAYLOAD_FRONT) = gl_HitKindEXT == gl_HitKindFrontFacingTriangleEXT ? 1u : 0u;
}
