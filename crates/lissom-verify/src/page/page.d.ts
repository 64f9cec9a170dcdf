/** Tells the command how many draw calls a frame took. */
declare function lissomCounted(calls: string): void;
