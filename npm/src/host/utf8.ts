// Stand-ins for the text codecs that mini-game hosts lack, made from the language's URI functions.

class UriDecoder {
  decode(bytes: Uint8Array = new Uint8Array()): string {
    const escaped = Array.from(bytes, (byte) => `%${byte.toString(16).padStart(2, "0")}`);
    return decodeURIComponent(escaped.join(""));
  }
}

class UriEncoder {
  encode(text: string): Uint8Array {
    // Half a surrogate pair has no encoding, and would throw.
    const whole = text.replace(/[\ud800-\udbff][\udc00-\udfff]|[\ud800-\udfff]/g, (units) =>
      units.length === 2 ? units : "\ufffd",
    );
    const bytes = encodeURIComponent(whole).match(/%..|./g) ?? [];
    return Uint8Array.from(bytes, (byte) =>
      byte.length === 1 ? byte.charCodeAt(0) : Number.parseInt(byte.slice(1), 16),
    );
  }
}

const Decoder = typeof TextDecoder === "undefined" ? UriDecoder : TextDecoder;
const Encoder = typeof TextEncoder === "undefined" ? UriEncoder : TextEncoder;

export { Decoder as TextDecoder, Encoder as TextEncoder };
