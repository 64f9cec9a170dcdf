precision mediump float;

in highp vec2 uv;

uniform sampler2D source;
uniform highp vec4 reach;

out vec4 result;

void main() {
    result = 0.25 * (texture(source, uv + reach.xy) + texture(source, uv - reach.xy)
        + texture(source, uv + reach.zw) + texture(source, uv - reach.zw));
}
