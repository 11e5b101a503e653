import { createStore } from '../../store/open.ts';

export function buildDemo(path: string): void {
  createStore(path).close();
}
