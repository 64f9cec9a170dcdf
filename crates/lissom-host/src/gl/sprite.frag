precision mediump float;

in highp vec2 uv;
in highp vec2 inside;
flat in vec4 colour;
flat in vec3 look;
flat in mediump int unit;

uniform sampler2D textures[TEXTURES];

out vec4 result;

void main() {
    vec4 texel = SAMPLE;
#if PLAIN
    result = texel * colour;
#else
    texel.rgb *= mix(1.0, texel.a, look.y);
    float light = dot(texel.rgb, vec3(0.299, 0.587, 0.114));
    vec3 wash = vec3(0.16, 0.17, 0.2) * texel.a + vec3(0.8, 0.77, 0.69) * light;
    result = mix(vec4(mix(texel.rgb, wash, look.x), texel.a) * colour, OVERDRAW, look.z);
    result *= step(max(abs(inside.x), abs(inside.y)), 1.0);
#endif
}
