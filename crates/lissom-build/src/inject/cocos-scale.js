// Sprite frames, and so the layout, are in the source's pixels. They stay right if a texture reports
// its old size, while the GPU holds the small one.
//
// A game cannot do without this script, so it keeps to the syntax of 2015.

/** @param {Record<string, [number, number]>} sizes Logical sizes, by the id of an image. */
function keepLogicalSizes(sizes) {
  const textures = cc.Texture2D.prototype;

  // Version 2.4 calls this between uploading a texture and announcing it.
  const checkPackable = textures._checkPackable;
  if (checkPackable) {
    textures._checkPackable = function () {
      const size = sizes[this._uuid];
      if (!size) return checkPackable.call(this);
      this.width = size[0];
      this.height = size[1];
      this.packable = false;
    };
    return;
  }

  /** The image may have been freed since. @param {CocosTexture | null} texture */
  const sizeOf = (texture) => {
    if (!texture) return undefined;
    const image = texture.image || texture;
    return sizes[image._uuid] || sizes[String(texture._uuid).replace(/@.*/, "")];
  };
  overrideGetter(textures, "width", (texture, own) => (sizeOf(texture) || [own])[0]);
  overrideGetter(textures, "height", (texture, own) => (sizeOf(texture) || [0, own])[1]);
  // The dynamic atlas copies pixels, and would take the logical size for theirs.
  const frames = cc.SpriteFrame;
  if (frames)
    overrideGetter(frames.prototype, "packable", (frame, own) => own && !sizeOf(frame.texture));
}

/**
 * @template {object} T
 * @template {keyof T} K
 * @param {T} prototype
 * @param {K} key
 * @param {(self: T, own: T[K]) => T[K] | undefined} read
 */
function overrideGetter(prototype, key, read) {
  let owner = prototype;
  while (!Object.getOwnPropertyDescriptor(owner, key)) owner = Object.getPrototypeOf(owner);
  const { get, set } = /** @type {Accessor<T[K]>} */ (Object.getOwnPropertyDescriptor(owner, key));
  Object.defineProperty(prototype, key, {
    configurable: true,
    set,
    get() {
      return read(this, get.call(this));
    },
  });
}
