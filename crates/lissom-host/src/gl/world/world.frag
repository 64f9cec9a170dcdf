precision highp float;

in mediump vec4 colour;
#if !SOLID
flat in vec4 edge;
flat in mediump vec2 glow;
in vec2 outwards;
#endif
#if TEXTURES > 0
in vec2 at;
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
    float away = length(outwards);
    mediump float inside = clamp((1.0 - away) * edge.x + edge.y, 0.0, 1.0);
    mediump float rim = smoothstep(0.0, 1.0, away * edge.z + edge.w);
    mediump float left = glow.x * clamp((1.0 - away) * glow.y + 1.0, 0.0, 1.0);
    result *= vec2(rim * inside + left * left * left * (1.0 - inside), rim * inside).xxxy;
#endif
}
