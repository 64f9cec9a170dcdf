precision mediump float;

in highp vec2 uv;

uniform sampler2D textures[2];
uniform vec4 strength;

out vec4 result;

void main() {
    result = texture(textures[0], uv) + texture(textures[1], uv) * strength;
}
