export const listed = (words: string): string[] => words.trim().split(/\s+/);

/** English words that say nothing of a text's topic. Contractions are listed without their apostrophes. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  listed(`
    a about after again all also am an and any are as at be because been before being both but by can could did
    didnt do does doesnt doing done dont during each for from had has have having he her here hers herself him himself
    his how i if im in into is isnt it its itself ive just me more most my myself no nor not of off on once only or
    other our ours out over own same she should so some such than that the their theirs them then there these they
    this those through to too until up very was wasnt we were weve what when where which while who whom why
    with would you your youre yours youve`),
);

/** English forms that no stemmer reaches. A question has "did you buy" where its answer has "bought". */
export const BASE_FORMS: ReadonlyMap<string, string> = new Map(
  listed(`
    become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
    choose:chose,chosen come:came draw:drew,drawn drink:drank,drunk drive:drove,driven eat:ate,eaten fall:fell,fallen
    feed:fed feel:felt fight:fought find:found fly:flew,flown forget:forgot,forgotten get:got,gotten give:gave,given
    go:goes,going,gone,went grow:grew,grown hear:heard hold:held keep:kept know:knew,known lead:led learn:learnt
    lend:lent lose:lost make:made mean:meant meet:met pay:paid ride:ridden,rode run:ran say:said see:saw,seen sell:sold
    send:sent shoot:shot sing:sang,sung sit:sat sleep:slept speak:spoke,spoken spend:spent stand:stood steal:stole,stolen
    swim:swam,swum take:taken,took teach:taught tell:told think:thought throw:threw,thrown understand:understood
    wake:woke,woken wear:wore,worn win:won write:written,wrote
    child:children foot:feet man:men mouse:mice person:people tooth:teeth wife:wives woman:women`).flatMap((entry) => {
    const [base = '', ...forms] = entry.split(/[:,]/);
    return forms.map((form) => [form, base] as const);
  }),
);

/** Words that turn up whatever the topic. They help to rank, but sharing one is no reason to put a fact in a prompt. */
export const LIGHT_WORDS: readonly string[] = listed(`
  actually always anything bad better come cool day even ever everything feel fine get give go good great know let like
  little look lot make many maybe mean much need never new next nice now oh ok okay one really right say see something
  sound still sure take tell thing think time today try use user want way well will yeah yes`);

/**
 * Everyday English that belongs to no topic: general verbs, abstract nouns, plain adjectives and small numbers.
 * One of them in common is chance, unless it is much of what a turn says. Nothing that a person has or is belongs here.
 */
export const EVERYDAY_WORDS: readonly string[] = listed(`
  accept add affect agree allow answer appear apply ask become begin believe break bring build call carry cause change
  check choose close compare consider continue count cover create cut decide describe develop end expect explain express
  face fail fall fill find finish fix follow forget happen hear help hold hope improve include increase involve keep lead
  learn leave list listen lose meet mention miss move offer open pass pick prepare provide pull push put raise reach read
  receive remain remember remove return run seem send set share show sit sort speak spend stand start stay stop suggest
  support talk test turn understand wait watch wish work write
  amount area back bit case chance choice detail difference effect example experience fact form front group half hand
  head hour idea information interest issue item kind level life line matter mind minute moment month name night number
  order part people period piece place point power problem process question rate reason result second sense side
  situation size state step story stuff system top type value version week word world year
  able almost already another around away best big certain clear common different early easy else enough especially
  every far fast few first free full funny hard high important large last late later least less long low main might must
  often old past perfect possible quick quite rather ready real recent several short simple since slow small soon
  sometimes special together true usually whole without wrong yet
  two three four five six seven eight nine ten`);

/** They count as light words, and are not dropped, since one language's "die" or "os" is another's topic. */
export const OTHER_STOP_WORDS: ReadonlySet<string> = new Set(
  listed(`
  aber auf das dem den der des die ein eine es fur hat ich ist mit nicht sie und von wie wir zu
  au avec ce dans de du elle en est et il je la le les ne pas pour que qui sur tu un une vous
  como con da del di el em las lo los mi na non os para per por se su uma una y che e o
  dat een het ik niet op te van
  danke gut sehr bien merci tres gracias muy obrigado muito grazie molto bene`),
);
