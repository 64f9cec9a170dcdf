// The glue of a Lissom module takes its text codecs from here, for hosts that have none.

export const { TextDecoder, TextEncoder } = globalThis;
