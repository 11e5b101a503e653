import type { ReactElement } from 'react';
import { type Command, SHORTCUTS } from '../keys.ts';
import './key-hint.css';

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
const KEY_CAPS: Record<string, string> = {
  Mod: IS_APPLE ? '⌘' : 'Ctrl',
  Alt: IS_APPLE ? '⌥' : 'Alt',
  Enter: '↵',
  ArrowUp: '↑',
  ArrowDown: '↓',
};

export function keyCapsOf(command: Command): string {
  const keys = SHORTCUTS[command].key.replace(/^[A-Z]$/, 'Shift+$&').split('+');
  return keys.map((key) => KEY_CAPS[key] ?? (key.length === 1 ? key.toUpperCase() : key)).join(' ');
}

/** A command's key, as a reminder beside its control. It stays out of the control's accessible name. */
export function KeyHint({ command }: { command: Command }): ReactElement {
  return <kbd className="key-hint" aria-hidden data-keys={keyCapsOf(command)} />;
}
