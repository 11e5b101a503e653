// Everyone here is invented. Maren shares a house with Tomás and her father Dele, and builds Shelfmark, lending
// software for tool libraries, with Anouk and Jonas. Juniper helps at home and Rivet at work.

export const CAST = {
  maren: { display_name: 'Maren Okafor', kind: 'human', handle: 'maren.o', verified: true },
  tomas: { display_name: 'Tomás Reyes', kind: 'human', handle: 'treyes', verified: true },
  dele: { display_name: 'Dele Okafor', kind: 'human', handle: 'dele1951', verified: true },
  anouk: { display_name: 'Anouk Verhaar', kind: 'human', handle: 'anouk', verified: true },
  jonas: { display_name: 'Jonas Lindqvist', kind: 'human', handle: 'jonas', verified: true },
  juniper: { display_name: 'Juniper', kind: 'ai', handle: null, verified: true },
  rivet: { display_name: 'Rivet', kind: 'ai', handle: null, verified: true },
  'discord-jl_pixels': { display_name: 'jl_pixels', kind: 'human', handle: 'jl_pixels', verified: false },
  'telegram-58213': { display_name: 'T. R.', kind: 'human', handle: '58213', verified: false },
} as const;

export type Name = keyof typeof CAST;
