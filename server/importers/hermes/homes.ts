import { basename, dirname } from 'node:path';
import { expandPath, hermesHome } from '../../store/connection/location.ts';

export const DEFAULT_PROFILE = 'default';

/** The home that was named, else the one that Hermes would use. */
export function chosenHome(named?: string): string {
  return named ? expandPath(named) : hermesHome();
}

/** Hermes keeps the default profile at its root, and every other in `<root>/profiles/<name>`. */
export function profileOf(home: string): string {
  return basename(dirname(home)) === 'profiles' ? basename(home) : DEFAULT_PROFILE;
}

export function rootOf(home: string): string {
  return basename(dirname(home)) === 'profiles' ? dirname(dirname(home)) : home;
}
