// Checks and applies what a game passes as settings.

function unknownSetting(name: string): Error {
  return new Error(`There is no setting called ${name}.`);
}

/** @internal Applies settings to something new, which is destroyed if any is refused. */
export function configure<T extends { destroy(): void }>(
  node: T,
  settings: object | undefined,
  first?: () => void,
): T {
  try {
    first?.();
    for (const [name, value] of Object.entries(settings ?? {})) {
      if (!(name in node)) throw unknownSetting(name);
      if (value !== undefined) node[name as keyof T] = value;
    }
    return node;
  } catch (fault) {
    node.destroy();
    throw fault;
  }
}

/** @internal The settings that `changes` leaves, or an error for a name that is not among them. */
export function merged<T extends object>(settings: T, changes: Partial<T> = {}): T {
  const unknown = Object.keys(changes).find((name) => !(name in settings));
  if (unknown) throw unknownSetting(unknown);
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return { ...settings, ...Object.fromEntries(given) };
}

/** @internal The index of a setting's value among those that it can have. */
export function choice<T>(name: string, choices: readonly T[], value: T): number {
  const index = choices.indexOf(value);
  if (index < 0) throw new Error(`The ${name} must be one of ${choices.join(", ")}; not ${value}.`);
  return index;
}

/** @internal A colour as it is, or an error that calls it by its setting's name. */
export function checkColour(name: string, colour: number): number {
  if ((colour & 0xffffff) === colour) return colour;
  throw new Error(`A ${name} must be 0xRRGGBB, not ${colour}.`);
}

/** @internal A colour and an opacity as 0xRRGGBBAA. */
export function packColour(colour: number, opacity: number, name = "colour"): number {
  if (opacity >= 0 && opacity <= 1)
    return checkColour(name, colour) * 256 + Math.round(opacity * 255);
  throw new Error(`An opacity must be from 0 to 1, not ${opacity}.`);
}

/** @internal The index at which a change in bulk starts. */
export function checkIndex(first: number): number {
  if (first === first >>> 0) return first;
  throw new Error(`An index must be a whole number, not ${first}.`);
}
