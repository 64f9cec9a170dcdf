precision highp float;

in vec2 at;
in mediump vec4 colour;
#if !SOLID
flat in mediump vec4 edge;
#endif
#if TEXTURES > 0
flat in vec4 uv_matrix;
flat in vec4 untrimmed;
flat in vec4 uv_offset;

uniform sampler2D textures[TEXTURES];
#endif

out mediump vec4 result;

void main() {
    result = colour;
#if TEXTURES > 0
    vec2 wrapped = abs(at - 0.5) == min(abs(at - 0.5), 0.501) ? clamp(at, 0.0, 1.0) : fract(at);
    vec2 kept = clamp(wrapped, untrimmed.xy, untrimmed.zw), uv = mat2(uv_matrix) * kept + uv_offset.xy;
    int unit = int(uv_offset.z);
    mediump vec4 texel = SAMPLE;
    texel.rgb *= mix(1.0, texel.a, uv_offset.w);
    if (unit >= 0) result *= distance(kept, wrapped) < 1e-4 ? texel : vec4(0);
#endif
#if SOLID
    result.a = 1.0;
#else
    float outwards = length(at), pixel = fwidth(outwards);
    if (edge.x > 1.5) {
        mediump float inside = clamp((1.0 - outwards) / max(pixel, 1e-6) + 0.5, 0.0, 1.0);
        mediump float rim = smoothstep(edge.y * RIM_FADE - 1e-3, edge.y, outwards);
        mediump float left = clamp(1.0 - (outwards - 1.0) / edge.z, 0.0, 1.0);
        result = mix(vec4(result.rgb * edge.w * left * left * left, 0), result * rim, inside);
    } else if (edge.x > 0.5) {
        result *= smoothstep(0.0, 1.0, 1.0 - abs(2.0 * at.y - 1.0));
    }
#endif
}
