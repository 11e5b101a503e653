import { addonFolder } from '../store/connection/native-addon.ts';
import type { Problem } from './problem.ts';
import { addonHazard } from './unsafe-addon.js';

export function checkAddon(): Problem[] {
  const hazard = addonHazard(addonFolder(), process.versions.node);
  return hazard ? [{ ...hazard, warning: true }] : [];
}
