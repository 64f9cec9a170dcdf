// What `lissom` and `lissom/minigame` have in common.

export type { Area, Backdrop, Blur } from "./backdrop.js";
export type { Camera, Point } from "./camera.js";
export type {
  Content,
  Flipbook,
  FlipbookOptions,
  Image,
  ImageOptions,
  Mesh,
  RawPixels,
} from "./content.js";
export { Figure } from "./figure.js";
export type { Group, GroupSettings } from "./group.js";
export type { Canvas, Host, Picture } from "./host/host.js";
export type { Layer, LayerOptions } from "./layer.js";
export { type Instance, type InstanceSettings, Prefab, type PrefabPart } from "./prefab.js";
export type { LoopOptions, Scene, SceneOptions } from "./scene.js";
export type { FadeKind, Sprite, SpriteSettings } from "./sprite.js";
export type { Batch, Device, Stats } from "./stats.js";
