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

/** They count as light words, and are not dropped, since one language's "die" or "os" is another's topic. */
export const OTHER_STOP_WORDS: ReadonlySet<string> = new Set(
  listed(`
  aber auf das dem den der des die ein eine es fur hat ich ist mit nicht sie und von wie wir zu
  au avec ce dans de du elle en est et il je la le les ne pas pour que qui sur tu un une vous
  como con da del di el em las lo los mi na non os para per por se su uma una y che e o
  dat een het ik niet op te van
  danke gut sehr bien merci tres gracias muy obrigado muito grazie molto bene
  है हैं का की के में से और यह वह ठीक في من على ما هذا ان
  我 你 他 她 的 了 是 在 有 和 不 吗 呢 吧 啊 这 那 很 好 想 要 点 什 么 个 一 也 都 就 们
  очень хорошо спасибо да нет в и к как на не о он она по с у что это я`),
);
