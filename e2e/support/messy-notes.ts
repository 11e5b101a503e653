const DOINGS = [
  'collects',
  'restores',
  'photographs',
  'sells',
  'draws',
  'repairs',
  'teaches',
  'studies',
  'imports',
  'designs',
];
const MATERIALS = [
  'brass',
  'oak',
  'linen',
  'ceramic',
  'woollen',
  'slate',
  'copper',
  'glass',
  'wicker',
  'marble',
  'velvet',
  'bamboo',
  'leather',
];
const THINGS = [
  'clocks',
  'kites',
  'lamps',
  'maps',
  'bells',
  'masks',
  'boats',
  'chairs',
  'drums',
  'vases',
  'puppets',
  'compasses',
  'benches',
];

/** 1,690 notes, of which no two are at fault together. */
const SOUND = DOINGS.flatMap((doing) =>
  MATERIALS.flatMap((material) => THINGS.map((thing) => `Noor ${doing} ${material} ${thing}.`)),
);

const MEDICINES = ['cetirizine', 'melatonin', 'iron', 'zinc', 'aspirin'];
const PLANS = ['flies to Lisbon', 'has an exam', 'sees the dentist', 'hosts a dinner', 'gives a talk'];

/** An earlier program has stored each of these twice. */
export const STORED_TWICE = SOUND.filter((_, index) => index % 5 === 0).slice(0, 295);

/** With those copies they make 2,000 facts, among them five changed doses and five stale plans. */
export const NOTES = [
  ...MEDICINES.map((medicine) => `Noor takes 10 mg of ${medicine} a day.`),
  ...SOUND,
  ...MEDICINES.map((medicine) => `Noor takes 20 mg of ${medicine} a day.`),
  ...PLANS.map((plan) => `Noor ${plan} tomorrow.`),
];
