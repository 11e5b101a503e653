import { listed } from '../../../recall/text/word-lists.ts';

// The English that more than one rule needs. Contractions are written without their apostrophes.

export const setOf = (words: string): ReadonlySet<string> => new Set(listed(words));

/** A pattern for any of the phrases, which commas or line ends divide. */
export function anyOf(phrases: string): RegExp {
  return new RegExp(String.raw`\b(?:${phrases.trim().replace(/\s*(?:,(?![\d}])|\n)\s*/g, '|')})\b`);
}

export const FIRST_PERSON = setOf('i im ive id we weve');
export const THIRD_PERSON = setOf('he hes hed she shes');
export const SUBJECT_PRONOUNS = new Set([...FIRST_PERSON, ...THIRD_PERSON, ...listed('they theyre theyve its thats')]);
export const AUXILIARIES = setOf('am is are was were do does did have has had can could shall should will would might');
export const CLAUSE_OPENERS = setOf(`
  but so because cos cuz though although while whereas since anyway also plus if unless which who how what whats why please`);
/** A subject after one of these goes on with the same thought, as in "I wish I could". */
export const LEADS_ON = setOf(`
  that think thinking thought wish suppose supposing imagine swear say maybe perhaps whether hope reckon wonder someday`);

export const NEGATORS = setOf(`
  no not never nor neither none nothing nobody without dont doesnt didnt isnt arent wasnt werent cant cannot couldnt wont
  wouldnt havent hasnt hadnt aint`);
/** They say that something is over. */
export const ENDED = anyOf(`
  no longer, any ?more, (?:gave|given|giving) up, stopped, quit, ended, cancell?ed, dropped, ditched, sold, retired
  (?:got|gotten) rid, (?:came|come|taken|took|went|gone) (?:\\w+ )?off, discontinued, former, formerly, used to, paid off`);

const RELATIVES = `
  mother:mom,mum,mam,mama,mommy,mummy,moms,mums father:dad,papa,daddy,dads grandmother:grandma,gran,granny,nan,nana
  grandfather:grandpa,grandad,granddad sister:sis brother:bro husband:hubby wife:missus aunt:auntie,aunty uncle son daughter
  niece nephew cousin grandson granddaughter girlfriend:gf boyfriend:bf`;
const OTHER_SPELLINGS = `
  colleague:coworker,teammate neighbour:neighbor roommate:flatmate,housemate friend:mate,buddy,pal manager:boss
  doctor:gp,doc,dr allergy:allergic diabetes:diabetic child:kid,kids university:uni,college`;

export const SAME_AS: ReadonlyMap<string, string> = new Map(
  listed(`${RELATIVES} ${OTHER_SPELLINGS}`).flatMap((entry) => {
    const [base = '', ...forms] = entry.split(/[:,]/);
    return forms.map((form) => [form, base] as const);
  }),
);

export const KIN = new Set(listed(RELATIVES).map((entry) => entry.replace(/:.*/, '')));
/** Whoever a fact may be about in place of its subject. */
export const PEOPLE = new Set([
  ...KIN,
  ...listed(`
    partner spouse fiance fiancee child baby twin parents colleague neighbour roommate friend manager supervisor
    client customer student cofounder landlord tenant assistant apprentice intern employee founder ex guy dog cat puppy`),
]);

export const MONTHS = listed('january february march april may june july august september october november december');
