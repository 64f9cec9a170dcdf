// The installed package's entry points, in Node, where a game's own logic tests would load them.

import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { newProject } from "../render/harness.mjs";

const entry = path.join(newProject(), "entry.js");
fs.writeFileSync(entry, 'export * from "lissom/reddot"; export * from "lissom/tier";');

export const { createRedDots, detectTier, gradeFacts, Pacer } = await import(pathToFileURL(entry));
