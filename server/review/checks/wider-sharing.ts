import type { Flag } from '../../../shared/schemas/proposals.ts';
import type { Store } from '../../store/store.ts';
import type { CheckInput } from './check.ts';

export function widerSharingFlags(_store: Store, { widensSharing }: CheckInput): Flag[] {
  return widensSharing ? [{ code: 'wider_sharing', message: 'It shares the fact more widely.' }] : [];
}
