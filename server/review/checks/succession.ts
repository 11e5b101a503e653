import type { Flag } from '../../../shared/schemas/proposals.ts';
import { quoted } from '../../../shared/text/text.ts';
import type { Store } from '../../store/store.ts';
import type { CheckInput } from './check.ts';
import { secondLookFlags } from './second-look.ts';
import { unsupportedFlags } from './support/support.ts';

/** Nobody asked for this end, so it must not pass for unflagged. A doubt on the newer fact is one on the end too. */
export function successionFlags(store: Store, { successor }: CheckInput): Flag[] {
  if (!successor) return [];
  const input = { texts: [], statement: successor };
  const doubt = [...unsupportedFlags(store, input), ...secondLookFlags(store, input)].find(
    ({ code }) => code === 'unsupported',
  );
  const advice = doubt ? `But that fact is in doubt. ${doubt.message}` : 'Reject this if both are true.';
  return [
    { code: 'seems_outdated', message: `The newer fact ${quoted(successor.content)} seems to replace it. ${advice}` },
  ];
}
