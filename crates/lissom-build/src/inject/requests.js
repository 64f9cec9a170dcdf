// Answers a game's requests from memory, in each of the ways in which games make them.

/** @param {Loader} loader */
function answerRequests(loader) {
  answerFetch(loader);
  answerXhr(loader);
  answerImages(loader);
  answerAudio(loader);
  answerPixiWorkers(loader);
}

/** The addresses made so far. They stay valid, as a game may copy an element. */
const addresses = new WeakMap();

/**
 * An address for some bytes. A blob costs a wait for the browser's process, which small files cannot afford.
 * @param {ArrayBuffer} bytes
 * @param {string} type
 * @returns {string}
 */
function inMemory(bytes, type) {
  if (bytes.byteLength < 32000) {
    return `data:${type};base64,${btoa(Reflect.apply(String.fromCharCode, null, new Uint8Array(bytes)))}`;
  }
  if (!addresses.has(bytes)) addresses.set(bytes, URL.createObjectURL(new Blob([bytes], { type })));
  return addresses.get(bytes);
}

/**
 * An address for a file in memory, or else its own.
 * @param {Found} found
 * @param {string} address
 */
async function locate(found, address) {
  const bytes = await found.read();
  return bytes ? inMemory(bytes, found.type) : address;
}

/** @param {Loader} loader */
function answerFetch(loader) {
  const real = fetch;
  window.fetch = async (input, init) => {
    const given = input instanceof Request ? input : undefined;
    const { method = "GET", cache, integrity, headers, signal } = init ?? given ?? {};
    const isPlain =
      /^get$/i.test(method) &&
      (given?.method ?? "GET") === "GET" &&
      !integrity &&
      cache !== "no-store" &&
      !new Headers(headers).has("range");
    const address = given?.url ?? String(input);
    const found = isPlain && loader.find(address);
    const bytes = found && (await found.read());
    if (!bytes || signal?.aborted) return real(input, init);
    const about = { "Content-Length": String(bytes.byteLength), "Content-Type": found.type };
    const response = new Response(bytes, { headers: about });
    return Object.defineProperty(response, "url", {
      value: new URL(address, document.baseURI).href,
    });
  };
}

/** @param {Loader} loader */
function answerXhr(loader) {
  const requests = XMLHttpRequest.prototype;
  const { open, send, abort, setRequestHeader } = requests;
  /** @type {WeakMap<XMLHttpRequest, { found: Found, address: string, headers: [string, string][] }>} */
  const waiting = new WeakMap();
  requests.open = function (/** @type {any[]} */ ...args) {
    const [method, address] = args;
    const found = /^get$/i.test(method) && (args.length < 3 || args[2]) && loader.find(address);
    found
      ? waiting.set(this, { found, address: new URL(address, document.baseURI).href, headers: [] })
      : waiting.delete(this);
    Reflect.deleteProperty(this, "responseURL");
    Reflect.apply(open, this, args);
  };
  requests.setRequestHeader = function (name, value) {
    /^range$/i.test(name) ? waiting.delete(this) : waiting.get(this)?.headers.push([name, value]);
    setRequestHeader.call(this, name, value);
  };
  requests.send = function (body) {
    const request = waiting.get(this);
    if (!request) return Reflect.apply(send, this, [body]);
    locate(request.found, request.address).then((url) => {
      if (waiting.get(this) !== request) return;
      waiting.delete(this);
      open.call(this, "GET", url, true);
      for (const header of request.headers) setRequestHeader.apply(this, header);
      Object.defineProperty(this, "responseURL", { value: request.address, configurable: true });
      send.call(this);
    });
  };
  requests.abort = function () {
    // A request that has not been sent would end without its events.
    if (waiting.delete(this)) send.call(this);
    abort.call(this);
  };
}

/**
 * Replaces a property of the browser's, and returns that.
 * @param {object} prototype
 * @param {string} key
 * @param {PropertyDescriptor} descriptor
 */
function redefine(prototype, key, descriptor) {
  const real = /** @type {Accessor<any>} */ (Object.getOwnPropertyDescriptor(prototype, key));
  Object.defineProperty(prototype, key, descriptor);
  return real;
}

/** @param {Loader} loader */
function answerImages(loader) {
  const images = HTMLImageElement.prototype;
  /** @type {WeakMap<object, { address: string, url?: string, pending?: Promise<void> }>} */
  const answered = new WeakMap();
  /** @type {Accessor<string>} */
  const src = redefine(images, "src", {
    get() {
      const [own, answer] = [src.get.call(this), answered.get(this)];
      return answer && (answer.pending || answer.url === own) ? answer.address : own;
    },
    set(address) {
      answered.delete(this);
      const found = loader.find(address);
      if (!found) return src.set.call(this, address);
      /** @type {NonNullable<ReturnType<typeof answered.get>>} */
      const answer = { address: new URL(address, document.baseURI).href };
      answered.set(this, answer);
      answer.pending = locate(found, address).then((url) => {
        Object.assign(answer, { pending: undefined, url });
        if (answered.get(this) === answer) src.set.call(this, url);
      });
    },
  });
  /** @type {Accessor<boolean>} */
  const complete = redefine(images, "complete", {
    get() {
      return !answered.get(this)?.pending && complete.get.call(this);
    },
  });
  const { decode } = images;
  images.decode = async function () {
    await answered.get(this)?.pending;
    return decode.call(this);
  };
}

/** An element must start to play within a tap, so it gets only what is at hand. @param {Loader} loader */
function answerAudio(loader) {
  /** @type {Accessor<string>} */
  const src = redefine(HTMLMediaElement.prototype, "src", {
    set(address) {
      const found = loader.find(address);
      src.set.call(this, found?.atHand ? inMemory(found.atHand, found.type) : address);
    },
  });
}

/** PixiJS 7 and 8 fetch images in workers, out of reach of the rest. @param {Loader} loader */
function answerPixiWorkers(loader) {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (/** @type {any[]} */ ...args) {
    const data = args[0]?.id === "loadImageBitmap" ? args[0].data : undefined;
    const found = Array.isArray(data) && loader.find(data[0]);
    if (!found) return Reflect.apply(postMessage, this, args);
    locate(found, data[0]).then((url) => {
      Reflect.apply(postMessage, this, [{ ...args[0], data: [url, ...data.slice(1)] }]);
    });
  };
}
