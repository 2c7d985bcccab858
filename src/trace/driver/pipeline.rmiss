#include "trace/driver/payload.glsl"

layout(location = 0) rayPayloadInEXT uint payload[PAYLOAD_WORDS];

void main() {
    PAYLOAD(PAYLOAD_SOURCE) = ABSENT;
}
