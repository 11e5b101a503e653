import type { ListedFact } from '../../../shared/schemas/browse.ts';
import { plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { useEdit } from '../memory/use-edit.ts';
import { useSeenWording } from '../use-seen.ts';

export function holdsNow({ status, phase }: Pick<ListedFact, 'status' | 'phase'>): boolean {
  return status === 'active' && phase === 'holds';
}

interface Ending {
  /** Undefined when none of the facts holds. */
  end: (() => void) | undefined;
  error: Error | null;
}

/** Ends, as of this moment, those of the facts that hold. */
export function useEnding(facts: ListedFact[], onDone?: () => void): Ending {
  const seenWording = useSeenWording(facts);
  const holding = facts.filter(holdsNow);
  const edit = useEdit(
    async (base: Record<string, { status: 'active'; content: string | undefined }>) => {
      const reply = await call('endFacts', { body: { ids: Object.keys(base), base, with_card: true } });
      onDone?.();
      return reply;
    },
    (_base, { write_count }) => `Ended ${plural(write_count, 'fact')}`,
  );
  function end(): void {
    const seen = (fact: ListedFact) =>
      ({ status: 'active', content: fact.shortened ? undefined : seenWording(fact) }) as const;
    if (!edit.isPending) edit.mutate(Object.fromEntries(holding.map((fact) => [fact.id, seen(fact)])));
  }
  return { end: holding.length > 0 ? end : undefined, error: edit.error };
}
