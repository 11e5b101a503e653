import type { Change } from '../../shared/changes/changes.ts';
import { redactSecrets, redactWithin } from '../../shared/text/secrets.ts';
import type { Draft } from './draft.ts';

function changeWithout(change: Change): Change {
  const reason = change.reason && { reason: redactSecrets(change.reason) };
  const quote = 'quote' in change && change.quote && { quote: redactSecrets(change.quote) };
  return reason || quote ? { ...change, ...reason, ...quote } : change;
}

/**
 * A credential in a change's own text gets a flag, and waits for a person. What is stored beside a change meets no
 * check and may be applied unseen, so there it is redacted.
 */
export function withoutSecretAsides<Whole extends Draft>(draft: Whole): Whole {
  const { changes, reason, questions, warnings, patch } = draft;
  return {
    ...draft,
    changes: changes.map(changeWithout),
    reason: reason && redactSecrets(reason),
    ...(questions && { questions: questions.map((asked) => ({ ...asked, question: redactSecrets(asked.question) })) }),
    ...(warnings && { warnings: warnings.map((warning) => redactSecrets(warning)) }),
    patch: redactWithin(patch),
  };
}
