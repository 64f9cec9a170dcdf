// All that an example may use without making it. docs/typescript.md tells its reader so.

declare const canvas: HTMLCanvasElement;
declare const scene: import("lissom").Scene;
declare const assets: import("lissom/assets").Assets;
