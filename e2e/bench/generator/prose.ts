import { Random } from './random.ts';

const words = (list: string): string[] => list.trim().split(/\s+/);

const NOUNS = words(`
  project meeting garden invoice train kitchen backup report bicycle budget server recipe calendar school trip
  contract camera playlist router deadline dentist workshop laptop balcony newsletter database ticket piano
  release receipt library lease printer roadmap bakery passport greenhouse spreadsheet rehearsal boiler podcast
  migration festival mortgage keyboard ferry thesis pantry dashboard insurance marathon bookshelf prototype choir
  heater itinerary compiler orchard payroll telescope sourdough warranty sketchbook firmware canoe syllabus
  espresso pipeline allotment manuscript thermostat pension aquarium certificate campsite cello changelog
  curtain doorbell estimate fence gallery hammock inventory jacket kettle ladder mattress notebook oven parcel
  quilt radiator scooter tent umbrella vaccine wardrobe yoghurt archive battery cabinet diary elevator fridge
  guitar harbour interview journal lantern museum nursery outline portfolio queue roof seminar timetable
  upgrade violin website apricot beehive compost driveway envelope fireplace glossary headset incubator café`);
const VERBS = words(`
  check move fix plan book review order update clean share finish cancel replace test renew paint compare
  schedule measure borrow print repair sort sell pack label rebuild translate inspect postpone photograph
  simplify return insure rename deliver sketch restore rent`);
const ADJECTIVES = words(`
  new old small shared weekly quiet second spare cheap early main broken blue annual local noisy heavy simple
  wooden private urgent green portable narrow overdue tidy rented bright temporary handmade fragile northern`);
const TIMES = [
  ...['Monday', 'Friday', 'Wednesday', 'Saturday', 'Tuesday', 'Thursday', 'Sunday'].map((day) => `on ${day}`),
  ...['March', 'June', 'October', 'January', 'August', 'December'].map((month) => `in ${month}`),
  ...['lunch', 'work', 'the holidays', 'sunrise'].flatMap((event) => [`before ${event}`, `after ${event}`]),
];
const SYLLABLES = words(`
  al bar bel bro cas dal den dor el fen fir gal hal hol is jor kal kes lan lin lor mar mel mon nor ol pel quin
  ras ren ros sal sel sor tal tor ul val ven wes win yar zel a e i o`);

/** Made-up places and brands, which give the vocabulary its long tail of rare words. */
function coinNames(count: number): string[] {
  const random = new Random(1);
  const names = new Set<string>();
  while (names.size < count) {
    names.add(capitalised(Array.from({ length: 2 + random.below(2) }, () => random.pick(SYLLABLES)).join('')));
  }
  return [...names];
}

export const NAMES = coinNames(30_000);

const SLOTS: Record<string, string[]> = { noun: NOUNS, verb: VERBS, adjective: ADJECTIVES, time: TIMES, name: NAMES };

const TEMPLATES = {
  user: [
    'Can you help me {verb} the {noun} {time}?',
    'I need to {verb} my {adjective} {noun} before we go to {name}.',
    'The {noun} from {name} turned out better than the {adjective} one.',
    'Remind me to {verb} the {noun} and the {noun} {time}.',
    'We paid {number} for the {noun} at {name}, which seems like a lot.',
    "I'd rather {verb} the {noun} myself than ask {name} again.",
    'What did we decide about the {adjective} {noun}?',
    'My {noun} is still in {name}, so the {noun} will have to wait.',
    'Thanks, that sorts out the {noun}.',
  ],
  assistant: [
    'I would {verb} the {noun} first, then {verb} the {adjective} {noun}.',
    'Noted: the {noun} is due {time}.',
    '{name} lists {number} options, and the {adjective} one suits your {noun} best.',
    'Last time you chose to {verb} the {noun} in {name}.',
    'Shall I {verb} the {noun} {time}, or leave it until the {noun} is done?',
    'If the {noun} is too {adjective}, {name} can {verb} it for about {number}.',
    'There are {number} entries about the {noun}, most of them from {name}.',
    'That leaves only the {adjective} {noun} to {verb}.',
  ],
  claim: [
    'prefers the {adjective} {noun} from {name}',
    'plans to {verb} the {noun} in {name} {time}',
    'keeps the {adjective} {noun} next to the {noun} in {name}',
    'usually asks {name} to {verb} the {noun} {time}',
    'does not want to {verb} the {adjective} {noun} without the {noun}',
    'spent {number} on the {noun} at {name}',
    'is responsible for the {name} {noun} and its {adjective} {noun}',
    'learned to {verb} the {noun} while living in {name}',
  ],
  summary: [
    'They discussed the {adjective} {noun} and agreed to {verb} it {time}.',
    'The {noun} from {name} is still undecided.',
    'The next step is to {verb} the {noun} with {name}.',
  ],
  title: ['{adjective} {noun}', '{verb} the {noun}', '{noun} for {name}', '{noun} and {noun}'],
  query: ['{noun}', '{name}', '{adjective} {noun}', '{noun} {name}', 'when to {verb} the {noun} in {name}'],
};

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function phrase(random: Random, kind: keyof typeof TEMPLATES): string {
  return random.pick(TEMPLATES[kind]).replace(/\{(\w+)\}/g, (_, slot: string) => {
    const choices = SLOTS[slot];
    return choices ? random.zipf(choices) : String(2 + random.below(400));
  });
}

export function line(random: Random, kind: keyof typeof TEMPLATES): string {
  return capitalised(phrase(random, kind));
}

/** Mostly a few sentences, and now and then a page. */
export function paragraph(random: Random, kind: keyof typeof TEMPLATES): string {
  const length = 1 + random.below(random.chance(0.01) ? 40 : 4);
  return Array.from({ length }, () => phrase(random, kind)).join(' ');
}
