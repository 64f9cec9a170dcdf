// Runs before a page's own scripts, and counts from outside what they draw and what they hold.

{
  const gl = WebGL2RenderingContext.prototype;
  const [held, memories] = [new Map(), []];
  const ledger = {
    draws: 0,
    /** Whether draws are only counted, since software rasterising is slow. */
    dropsDraws: false,
    /** The bytes of every texture, buffer and module's memory. A framebuffer counts as one. */
    bytes: () =>
      [...held.values(), ...memories.map((memory) => memory.buffer.byteLength)].reduce(
        (a, b) => a + b,
      ),
  };
  const after = (name, note) => {
    const call = gl[name];
    gl[name] = function (...values) {
      const result = call.apply(this, values);
      note(this, values, result);
      return result;
    };
  };
  for (const kind of ["Texture", "Buffer", "Framebuffer"]) {
    after(`create${kind}`, (_context, _values, made) => held.set(made, 1));
    after(`delete${kind}`, (_context, [gone]) => held.delete(gone));
  }
  after("bufferData", (context, [, bytes]) =>
    held.set(context.getParameter(gl.ARRAY_BUFFER_BINDING), bytes),
  );
  after("texImage2D", (context, [, , format, width, height, source, ...rest]) => {
    const pixels = rest.length > 0 ? width * height : source.width * source.height;
    held.set(
      context.getParameter(gl.TEXTURE_BINDING_2D),
      pixels * (format === gl.RGBA32F ? 16 : 4),
    );
  });
  for (const name of ["drawArraysInstanced", "clear"]) {
    const call = gl[name];
    gl[name] = function (...values) {
      if (name !== "clear") ledger.draws++;
      if (!ledger.dropsDraws) call.apply(this, values);
    };
  }
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = async (...values) => {
    const loaded = await instantiateStreaming(...values);
    memories.push(loaded.instance.exports.memory);
    return loaded;
  };
  globalThis.ledger = ledger;
}
