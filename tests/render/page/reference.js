// The slow way to draw: a texture and a draw call for each sprite, with its corners worked out here.

const VERTEX = `attribute vec4 corner; varying vec2 uv;
void main() { gl_Position = vec4(corner.xy * vec2(2, -2) + vec2(-1, 1), 0, 1); uv = corner.zw; }`;
const FRAGMENT = `precision highp float; varying vec2 uv; uniform sampler2D picture; uniform vec4 tint;
void main() { gl_FragColor = texture2D(picture, uv) * vec4(tint.rgb * tint.a, tint.a); }`;

/** The pixels of a context's canvas. */
export function readPixels(gl) {
  const pixels = new Uint8Array(gl.drawingBufferWidth * gl.drawingBufferHeight * 4);
  gl.readPixels(
    0,
    0,
    gl.drawingBufferWidth,
    gl.drawingBufferHeight,
    gl.RGBA,
    gl.UNSIGNED_BYTE,
    pixels,
  );
  return pixels;
}

/** How two sets of pixels differ: on average out of 255, and the share that are plainly wrong. */
export function difference(first, second) {
  let [sum, wrong] = [0, 0];
  for (let at = 0; at < first.length; at += 4) {
    const error = Math.max(
      ...[0, 1, 2].map((channel) => Math.abs(first[at + channel] - second[at + channel])),
    );
    sum += error;
    wrong += error > 24 ? 1 : 0;
  }
  return { mean: (4 * sum) / first.length, wrong: (4 * wrong) / first.length };
}

function corners({ width, height }, settings, size, camera) {
  const { x = 0, y = 0, scale = 1, rotation = 0, anchor = 0, flipX = false } = settings;
  const place = new DOMMatrix()
    .scale(camera.zoom / size.width, camera.zoom / size.height)
    .translate(x - camera.x, y - camera.y)
    .rotate((rotation * 180) / Math.PI)
    .scale(scale * width * (flipX ? -1 : 1), scale * height)
    .translate(-anchor, -anchor);
  return [0, 1, 2, 3].flatMap((corner) => {
    const [u, v] = [corner & 1, corner >> 1];
    const point = place.transformPoint({ x: u, y: v });
    return [point.x, point.y, u, v];
  });
}

/** Draws pairs of an `ImageData` and a sprite's settings over black, and returns the pixels. */
export function drawSlowly(sprites, size, camera = { x: 0, y: 0, zoom: 1 }) {
  const gl = new OffscreenCanvas(size.width, size.height).getContext("webgl", {
    alpha: false,
    antialias: false,
  });
  const program = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, FRAGMENT],
  ]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.enable(gl.BLEND);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  for (const [picture, settings] of sprites) {
    const { tint = 0xffffff, opacity = 1, blend } = settings;
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    const colour = [16, 8, 0].map((shift) => ((tint >> shift) & 255) / 255);
    gl.uniform4f(gl.getUniformLocation(program, "tint"), ...colour, opacity);
    gl.blendFunc(gl.ONE, blend === "additive" ? gl.ONE : gl.ONE_MINUS_SRC_ALPHA);
    gl.bufferData(
      gl.ARRAY_BUFFER,
      new Float32Array(corners(picture, settings, size, camera)),
      gl.STATIC_DRAW,
    );
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }
  return readPixels(gl);
}
