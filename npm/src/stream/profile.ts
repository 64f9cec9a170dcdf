import { withProfile } from "../host/host.js";
import type { StreamOptions } from "./options.js";

/** @internal Each profile is a line of releases of its own, so it gets a store of its own too. */
export function forTier<Options extends StreamOptions & { package?: string; store?: string }>(
  options: Options,
  defaultStore: string,
): Options & { store: string } {
  const { cdn = [], package: packaged, store = defaultStore, tier } = options;
  const addresses = [cdn, packaged ?? []].flat();
  if (!addresses.some((address) => address.includes("{profile}"))) return { ...options, store };
  if (!tier) throw new Error("An address has {profile} in it. Give the option tier.");
  const fill = (address: string) => withProfile(address, tier.assetProfile);
  return {
    ...options,
    ...(options.cdn && { cdn: [cdn].flat().map(fill) }),
    ...(packaged && { package: fill(packaged) }),
    store: `${store}-${tier.assetProfile}`,
  };
}
