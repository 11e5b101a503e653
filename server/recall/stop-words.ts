/** English words that say nothing of a text's topic. Contractions are listed without their apostrophes. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can could did
   didnt do does doesnt doing dont during each for from had has have having he her here hers herself him himself
   his how i if im in into is isnt it its itself ive just me more most my myself no nor not of off on once only or
   other our ours out over own same she should so some such than that the their theirs them then there these they
   this those through to too until up very was wasnt we were what when where which while who whom why will with
   would you your youre yours`.split(/\s+/),
);
