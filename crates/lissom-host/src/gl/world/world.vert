layout(location = 0) in uvec2 instance;

uniform highp usampler2D vertices;
uniform highp usampler2D records;
uniform vec4 to_clip[4];
uniform vec4 eye;
uniform vec4 light;
uniform vec4 air;

out vec2 at;
out mediump vec4 colour;
#if !SOLID
flat out vec4 edge;
flat out mediump vec2 glow;
out vec2 outwards;
#endif
#if TEXTURES > 0
flat out vec4 uv_matrix;
flat out vec4 untrimmed;
flat out vec4 uv_offset;
#endif

bool has(uint flag) { return (instance.x & flag) != 0u; }

uvec4 record(uint index, uint texel) {
    return texelFetch(records, ivec2(index % RECORD_ROW * 3u + texel, index / RECORD_ROW), 0);
}

vec4 bytes(uint word) { return vec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 255u) / 255.0; }

vec3 turned(vec4 turn, vec3 point) {
    return point + 2.0 * cross(turn.xyz, cross(turn.xyz, point) + turn.w * point);
}

vec3 mesh(vec3 origin, vec4 turn, vec3 scale) {
    int step = clamp(gl_VertexID - int(has(MIRRORED)), 0, int(instance.y & 255u) - 1);
    uint index = (instance.y >> 8) + uint(step);
    ivec2 texel = ivec2(index % VERTEX_ROW * 2u, index / VERTEX_ROW);
    uvec4 first = texelFetch(vertices, texel, 0), second = texelFetch(vertices, texel + ivec2(1, 0), 0);
    turn = normalize(turn);
    at = uintBitsToFloat(second.xy);
    colour *= bytes(first.w);
    if (has(LIT)) {
        vec3 normal = vec3(second.z & 65535u, second.z >> 16, second.w & 65535u) - 32767.5;
        normal *= scale.yzx * scale.zxy * (has(MIRRORED) ? -1.0 : 1.0);
        float facing = dot(turned(turn, normal), light.xyz) / max(length(normal), 1e-30);
        colour.rgb *= mix(max(facing, 0.0), 1.0, light.w);
    }
    return origin + turned(turn, uintBitsToFloat(first.xyz) * scale);
}

#if !SOLID
vec3 link(vec3 from, vec3 to, float width, vec3 bend) {
    float segments = float(instance.y & 255u), first = float(instance.y >> 8);
    float along = min(first + min(float(gl_VertexID >> 1), float(STRIP_SEGMENTS)), segments) / segments;
    vec3 point = mix(from, to, along) + bend * 4.0 * along * (1.0 - along);
    vec3 across = cross(eye.xyz - point, to - from + bend * (4.0 - 8.0 * along));
    float drawn = max(width, 2.0 * eye.w * distance(eye.xyz, point));
    at = vec2(along, gl_VertexID & 1);
    colour.a *= width / drawn;
    outwards.x = 2.0 * at.y - 1.0;
    edge.z = -1.0;
    return point + across * (drawn * (0.5 - at.y) / max(length(across), 1e-20));
}

vec3 halo(vec3 centre, float radius, float inner, float width, float strength) {
    width = max(width, 1e-3);
    vec3 ahead = centre - eye.xyz;
    float far = length(ahead), tangent = sqrt(max(far * far - radius * radius, 0.0));
    if (tangent == 0.0 || radius == 0.0) return centre;
    ahead /= far;
    vec3 right = normalize(cross(ahead, abs(ahead.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    float slope = radius / tangent, pixel = eye.w * (1.0 + slope * slope) / slope;
    float rim = max(min(inner / sqrt(far * far - inner * inner) / slope, 0.95) - pixel, 0.0);
    float rise = 1.0 / (rim * (1.0 - RIM_FADE) + 1e-3), peak = pow(strength, 1.0 / 3.0);
    float slant = max(dot(vec3(to_clip[0].w, to_clip[1].w, to_clip[2].w), ahead), 0.3);
    edge = vec4(1.0 / (pixel * slant), 0.5, rise, 1.0 - rim * rise);
    glow = vec2(peak, 1.0 / width);
    int sides = int(instance.y), corner = min(gl_VertexID, sides - 1);
    vec2 square = vec2((corner & 1) == 0 ? 1 : -1, corner < 2 ? 1 : -1);
    float row = float(corner >> 1) - 1.5;
    vec2 octagon = abs(row) < 1.0 ? vec2(square.x, -0.82843 * row) : vec2(0.41421 * square.x, -sign(row));
    float light = max(colour.r, max(colour.g, colour.b)) * colour.a * exp2(-air.x * (far - radius));
    float seen = 1.0 - pow(0.002 / max(strength * light, 0.002), 1.0 / 3.0);
    outwards = at = max(1.0 + width * seen, 1.0 + pixel) * (sides == 4 ? square : octagon);
    return eye.xyz + (far - radius) * (ahead + slope * (right * at.x + cross(right, ahead) * at.y));
}
#endif

void main() {
    uint index = instance.x % (1u << UNIT_SHIFT);
    uvec4 first = record(index, 0u), third = record(index, 2u), paint = record(third.w, 0u);
    vec3 point = uintBitsToFloat(first.xyz), three = uintBitsToFloat(third.xyz);
    vec4 four = uintBitsToFloat(record(index, 1u));
    at = vec2(0);
    colour = bytes(first.w) * bytes(paint.w);
#if SOLID
    point = mesh(point, four, three);
    colour.a = 1.0;
#else
    edge = vec4(0, 1, 0, 1);
    glow = outwards = vec2(0);
    if (has(HALO)) point = halo(point, four.x, four.y, four.z, four.w);
    else if (has(LINK)) point = link(point, four.xyz, four.w, three);
#if MESHES
    else point = mesh(point, four, three);
#endif
#endif
    gl_Position = mat4(to_clip[0], to_clip[1], to_clip[2], to_clip[3]) * vec4(point, 1);
    colour.rgb *= colour.a * exp2(-air.x * distance(eye.xyz, point));
    if (has(ADDITIVE)) colour.a = 0.0;
#if TEXTURES > 0
    vec3 offset = uintBitsToFloat(paint.xyz), corner = uintBitsToFloat(record(third.w, 2u).xyz);
    uv_matrix = uintBitsToFloat(record(third.w, 1u));
    untrimmed = vec4(corner.xy, corner.x + offset.z, corner.y + corner.z);
    uv_offset = vec4(offset.xy, has(TEXTURED) ? float(instance.x >> UNIT_SHIFT & 31u) : -1.0, has(STRAIGHT_ALPHA));
#endif
}
