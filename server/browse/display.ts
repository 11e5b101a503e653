import type { FactLink } from '../../shared/schemas/browse.ts';
import type { Fact, Pair } from '../../shared/schemas/rows.ts';
import { parseStored } from '../../shared/text/parse-stored.ts';
import { shorten } from '../../shared/text/text.ts';
import type { Store } from '../store/store.ts';
import { nameOf } from '../store/tables/peers.ts';

// What every listed row needs, so that no stored value is too large or too broken to show.

const LISTED_LENGTH = 25_000;
const LINK_LENGTH = 300;

export function listedContent({ content }: { content: string }): { content: string; shortened: boolean } {
  const text = String(content);
  return { content: shorten(text, LISTED_LENGTH), shortened: text.length > LISTED_LENGTH };
}

export function metadataDamage({ metadata_json }: { metadata_json: string }): { damaged?: string } {
  return parseStored(metadata_json) === undefined ? { damaged: 'Its metadata is not valid JSON.' } : {};
}

export function pairNames(store: Store, pair: Pair): { subject_name: string; observer_name: string } {
  return { subject_name: nameOf(store, pair.subject_peer_id), observer_name: nameOf(store, pair.observer_peer_id) };
}

export function linkTo({ id, content, status }: Fact): FactLink {
  return { id, content: shorten(content, LINK_LENGTH), status };
}
