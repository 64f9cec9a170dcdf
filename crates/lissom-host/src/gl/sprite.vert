layout(location = 0) in vec2 position;
layout(location = 1) in uint word;
layout(location = 2) in vec4 axes;
layout(location = 3) in vec4 tint;
layout(location = 4) in vec3 fade;

uniform highp sampler2D quads;
uniform vec4 view;
uniform vec4 screen;
uniform vec4 frame;

out vec2 uv;
out vec2 inside;
flat out mediump vec4 colour;
flat out mediump vec3 look;
flat out mediump int unit;

bool has(uint flag) { return (word & flag) != 0u; }

vec4 entry(uint texel) { return texelFetch(quads, ivec2(texel % ROW, texel / ROW), 0); }

void main() {
    vec4 corner = entry(word % QUADS * 4u + uint(gl_VertexID));
    vec2 offset = corner.xy * vec2(has(FLIP_X) ? -1 : 1, has(FLIP_Y) ? -1 : 1);
    if (has(AXES)) offset = mat2(axes) * offset;
    vec4 shown = has(ON_SCREEN) ? screen : view;
    vec2 at = (position - shown.xy + offset) / shown.zw;
    gl_Position = vec4(at * vec2(2, -2) + vec2(-1, 1), 0, 1);

    uv = corner.zw;
    unit = int(word / QUADS % UNITS);
    colour = has(TINT) ? tint : vec4(1);
    float ink = 0.0;
    inside = vec2(0);
    if (has(FADE)) {
        uint kind = uint(fade.z) % CLIP_STEP, clip = uint(fade.z) / CLIP_STEP * 4u;
        if (clip > 0u) inside = mat2(entry(clip)) * (position - entry(clip + 1u).xy + offset);
        float age = frame.x - fade.x;
        float done = age >= fade.y ? 1.0 : clamp(age / max(fade.y, 1e-6), 0.0, 1.0);
        if (kind == 0u) colour.a *= done;
        if (kind == 1u) colour.a *= 1.0 - done;
        if (kind == 2u) ink = 1.0 - done;
        if (kind == 3u) ink = done;
    }
    colour = vec4(colour.rgb * colour.a, has(ADDITIVE) ? 0.0 : colour.a);
    look = vec3(ink, has(STRAIGHT_ALPHA), frame.y);
}
