// A mock of WeChat's host, for a worker. Its types come from `minigame-api-typings`.
//
// It keeps the browser's abilities to itself and takes them from the game: a worker has no DOM, and
// the rest is deleted below.

// biome-ignore lint/suspicious/noExplicitAny: a browser's types clash with the host's
declare const self: Record<string, any>;

type Wx = WechatMinigame.Wx;
type Mocked = "createCanvas" | "createImage" | "getWindowInfo" | "getSystemInfoSync" | "request";

const ABSENT =
  "WebAssembly TextDecoder TextEncoder fetch XMLHttpRequest URL Blob createImageBitmap ImageBitmap OffscreenCanvas " +
  "WebGL2RenderingContext WebGLRenderingContext performance FinalizationRegistry WeakRef BigInt queueMicrotask navigator";
const { WebAssembly, fetch, createImageBitmap, OffscreenCanvas } = self;
for (const name of ABSENT.split(" ")) Object.defineProperty(self, name, { value: undefined });

const bitmaps = new WeakMap<object, unknown>();
const windowInfo = { windowWidth: 100, windowHeight: 75, pixelRatio: 2 };

async function download(path: string) {
  const response = await fetch(/^https?:/.test(path) ? path : `/package/${path}`);
  if (!response.ok) throw new Error(`no such file ${path}`);
  return response;
}

function createCanvas(): Pick<WechatMinigame.Canvas, "width" | "height" | "getContext"> {
  const canvas = new OffscreenCanvas(200, 150);
  const getContext: WechatMinigame.Canvas["getContext"] = (kind, attributes) => {
    const gl = canvas.getContext(kind, attributes);
    const upload = Object.getPrototypeOf(gl).texImage2D;
    gl.texImage2D = (...values: object[]) => {
      const choice = bitmaps.get(values[5] as object) as unknown[] | undefined;
      // The host's pictures obey this setting, which a browser's bitmaps do not.
      if (choice) values[5] = choice[+gl.getParameter(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL)] as object;
      upload.apply(gl, values);
    };
    return gl;
  };
  return { width: 0, height: 0, getContext };
}

function createImage(): WechatMinigame.Image {
  const load = async (path: string) => {
    const file = await (await download(path)).blob();
    if (path.endsWith(".webp")) throw new Error("WebP is not decoded everywhere");
    const both = await Promise.all(
      ["none", "premultiply"].map((premultiplyAlpha) =>
        createImageBitmap(file, { premultiplyAlpha }),
      ),
    );
    bitmaps.set(image, both);
    Object.assign(image, { width: both[0].width, height: both[0].height });
  };
  const image: WechatMinigame.Image = {
    width: 0,
    height: 0,
    onload() {},
    onerror() {},
    set src(path: string) {
      bitmaps.delete(image);
      if (path) load(path).then(image.onload, image.onerror);
    },
  };
  return image;
}

const readFile: WechatMinigame.FileSystemManager["readFile"] = ({
  filePath,
  encoding,
  success,
  fail,
}) => {
  download(/^https?:/.test(filePath) ? "an address is no path" : filePath)
    .then((response) => (encoding ? response.text() : response.arrayBuffer()))
    .then(
      (data) => success?.({ data, errMsg: "readFile:ok" }),
      (error) => fail?.({ errMsg: `readFile:fail ${error.message}`, errCode: 1300002 }),
    );
};

async function request({
  url,
  dataType = "json",
  responseType = "text",
  success,
}: WechatMinigame.RequestOption) {
  const response = await fetch(url);
  const reader =
    responseType === "arraybuffer" ? "arrayBuffer" : dataType === "json" ? "json" : "text";
  success?.({
    data: await response[reader](),
    statusCode: response.status,
  } as WechatMinigame.RequestSuccessCallbackResult);
}

const getWindowInfo = (): Pick<ReturnType<Wx["getWindowInfo"]>, keyof typeof windowInfo> =>
  windowInfo;
const calls: Record<Mocked, unknown> = {
  createCanvas,
  createImage,
  getWindowInfo,
  getSystemInfoSync: getWindowInfo,
  request,
};
self.wx = { ...calls, getFileSystemManager: () => ({ readFile }) };

const instantiate: typeof WXWebAssembly.instantiate = async (path, imports) => {
  if (/^https?:/.test(path)) throw new Error("modules load from the package only");
  const module = await WebAssembly.compile(await (await download(path)).arrayBuffer());
  const isGlobal = ({ kind }: WXWebAssembly.ModuleExportDescriptor) => kind === "global";
  if (WebAssembly.Module.exports(module).some(isGlobal))
    throw new Error("globals cannot be exported");
  return WebAssembly.instantiate(module, imports);
};
self.WXWebAssembly = { instantiate };

export {};
