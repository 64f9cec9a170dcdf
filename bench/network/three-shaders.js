// Halos and links for three.js. Their geometry is worked out on the GPU, as Lissom's is.

import { ShaderMaterial } from "/peers/three/build/three.module.js";

const BLENDED = { transparent: true, premultipliedAlpha: true, depthWrite: false };

export function haloMaterial() {
  const vertexShader = `
    #include <batching_pars_vertex>
    varying vec2 at;
    varying vec3 tint;
    void main() {
      #ifdef USE_BATCHING
        #include <batching_vertex>
        mat4 placed = batchingMatrix;
        tint = getBatchingColor(getIndirectIndex(gl_DrawID)).rgb;
      #else
        mat4 placed = instanceMatrix;
        tint = instanceColor;
      #endif
      vec3 centre = (viewMatrix * placed[3]).xyz, ahead = normalize(centre);
      float radius = length(placed[0].xyz), far = length(centre);
      vec3 right = normalize(cross(ahead, vec3(0, 1, 0)));
      at = position.xy;
      vec3 across = (right * at.x + cross(right, ahead) * at.y) * radius / sqrt(far * far - radius * radius);
      gl_Position = projectionMatrix * vec4((far - radius) * (ahead + across), 1);
    }`;
  const fragmentShader = `
    varying vec2 at;
    varying vec3 tint;
    void main() {
      float outwards = length(at), left = clamp(2.0 - outwards, 0.0, 1.0);
      float inside = clamp((1.0 - outwards) / fwidth(outwards) + 0.5, 0.0, 1.0);
      gl_FragColor = mix(vec4(tint * 0.6 * left * left * left, 0), vec4(tint, 1) * smoothstep(0.7, 0.85, outwards), inside);
    }`;
  return new ShaderMaterial({ ...BLENDED, vertexShader, fragmentShader });
}

export function linkMaterial() {
  const vertexShader = `
    attribute vec3 from, to, bend, tint;
    uniform float pixelSize;
    varying vec4 light;
    void main() {
      float along = uv.x;
      vec3 point = (viewMatrix * vec4(mix(from, to, along) + bend * 4.0 * along * (1.0 - along), 1)).xyz;
      vec3 across = normalize(cross(-point, mat3(viewMatrix) * (to - from + bend * (4.0 - 8.0 * along))));
      float drawn = max(0.1, 2.0 * pixelSize * length(point));
      light = vec4(tint * 0.0667 / drawn, 2.0 * position.y);
      gl_Position = projectionMatrix * vec4(point + across * drawn * position.y, 1);
    }`;
  const fragmentShader = `
    varying vec4 light;
    void main() {
      gl_FragColor = vec4(light.rgb * smoothstep(0.0, 1.0, 1.0 - abs(light.a)), 0);
    }`;
  return new ShaderMaterial({
    ...BLENDED,
    vertexShader,
    fragmentShader,
    uniforms: { pixelSize: { value: 0 } },
  });
}
