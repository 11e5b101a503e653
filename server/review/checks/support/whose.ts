import { personOf } from '../language/terms.ts';
import type { Passage, Word } from '../language/words.ts';

const TITLE = /^(?:dr|mr|mrs|ms|prof)$/;
/** As in "editor", "dentist" and "tech lead". */
const ROLE = /(?:er|or|ee|ist|ant|ian|lead|chef|coach)$/;
const SPEAKS = /^(?:says|said|thinks|wants|offered|insists|asked|told|reckons|laughs|rang|called|asks|say)$/;

/** The names that these texts show to be people's, or pets'. They tell a name in a message that has no capitals. */
export function peopleIn(passages: readonly Passage[]): ReadonlySet<string> {
  const isPerson = ({ raw, previous, next, term }: Word): boolean => {
    const lead = /^(?:is|named|called)$/.test(previous?.text ?? '') ? leadOfNaming(previous) : previous;
    const isIntroduced =
      personOf(lead) !== undefined || TITLE.test(lead?.text ?? '') || /^(?:married)$/.test(lead?.previous?.text ?? '');
    return term !== null && /^\p{Lu}/u.test(raw) && (isIntroduced || SPEAKS.test(next?.text ?? ''));
  };
  return new Set(passages.flatMap(({ words }) => words.filter(isPerson).map(({ text }) => text)));
}

/** The "wife" of "wife is named Nino". */
function leadOfNaming(word: Word | undefined): Word | undefined {
  return word && /^(?:is|named|called)$/.test(word.text) ? leadOfNaming(word.previous) : word;
}

/** The words at the start of a fact that name someone other than its subject: "her sister Ana", or just "Ana". */
export function otherPersonIn(fact: Passage, isSubject: (word: Word) => boolean, people: ReadonlySet<string>): Word[] {
  const first = fact.words.find(({ text }) => text !== 'the');
  if (!first) return [];
  if (!isSubject(first)) {
    const name = TITLE.test(first.text) ? first.next : first;
    // Only a person "is the organiser".
    const hasRole = name?.next?.text === 'is' && /^(?:the|an?)$/.test(name.next.next?.text ?? '');
    return name && (people.has(name.text) || hasRole) ? [name] : [];
  }
  if (!first.isPossessive) return [];
  const phrase = first.clause.words.slice(first.clause.words.indexOf(first) + 1).slice(0, 4);
  const name = phrase.findIndex(
    (word) => word.isName && (people.has(word.text) || personOf(word.previous) || ROLE.test(word.previous?.text ?? '')),
  );
  if (name > 0 && phrase.slice(0, name).every(({ term }) => term !== null)) return phrase.slice(0, name + 1);
  return phrase.slice(0, phrase.slice(0, 2).findIndex((word) => personOf(word)) + 1);
}
