layout(location = 0) in vec2 position;
layout(location = 1) in uint word;
layout(location = 2) in vec4 axes;
layout(location = 3) in vec4 tint;
layout(location = 4) in vec3 fade;

uniform highp sampler2D quads;
uniform vec4 view;
uniform vec4 frame;

out vec2 uv;
flat out mediump vec4 colour;
flat out mediump vec3 look;
flat out mediump int unit;

bool has(uint flag) { return (word & flag) != 0u; }

void main() {
    uint texel = word % QUADS * 4u + uint(gl_VertexID);
    vec4 corner = texelFetch(quads, ivec2(texel % ROW, texel / ROW), 0);
    vec2 offset = corner.xy * vec2(has(FLIP_X) ? -1 : 1, has(FLIP_Y) ? -1 : 1);
    if (has(AXES)) offset = mat2(axes) * offset;
    vec2 at = has(ON_SCREEN) ? (position + offset) / frame.xy : (position - view.xy + offset) / view.zw;
    gl_Position = vec4(at * vec2(2, -2) + vec2(-1, 1), 0, 1);

    uv = corner.zw;
    unit = int(word / QUADS % UNITS);
    colour = has(TINT) ? tint : vec4(1);
    float ink = 0.0;
    if (has(FADE)) {
        float age = frame.z - fade.x;
        float done = age >= fade.y ? 1.0 : clamp(age / max(fade.y, 1e-6), 0.0, 1.0);
        if (fade.z == 0.0) colour.a *= done;
        if (fade.z == 1.0) colour.a *= 1.0 - done;
        if (fade.z == 2.0) ink = 1.0 - done;
        if (fade.z == 3.0) ink = done;
    }
    colour = vec4(colour.rgb * colour.a, has(ADDITIVE) ? 0.0 : colour.a);
    look = vec3(ink, has(STRAIGHT_ALPHA), frame.w);
}
