import { listed } from './word-lists.ts';

// Corrections to the published lists of function words, most of which were drawn from news and not from talk.

/** With the verbs and adverbs that are light words in English: want, go, know, good, today. */
export const MISSING_FUNCTION_WORDS = {
  french: listed(`
    quand comme comment pourquoi parce car donc si dont depuis pendant avant après chez entre vers sous elles ça cette celui
    celle tout tous toute toutes chaque autre rien plus moins très trop peu beaucoup aussi alors encore déjà toujours jamais
    souvent combien peut peux pouvez doit dois faut veut veux va vais fait fais aujourd hui`),
  german: listed(`
    seit wegen beim ab gegen mehr schon immer nie oft gern gerne ganz bitte heute mal warum wann wer wen wem wurde wurden
    worden darf darfst muss musst müssen soll sollte kannst könnte mag möchte hab hast gibt geht macht mache`),
  italian: listed(`
    quando mentre senza dopo prima fra molto poco troppo sempre mai già ancora ogni oggi cosa può puoi posso deve devo vuole
    voglio fare essere avere stato stata`),
  spanish: listed(`
    es son soy eres somos era eran fue fueron ser está están estás estoy estaba estar hay ha han has he había tiene tienen tienes
    tengo puede puedes puedo quiere quiero va voy hace hacer este esta esto estos estas esa esos esas unos unas mis tus
    nuestro nuestra yo ellos ellas usted les cómo cuál cuándo cuánto dónde quién si aunque mientras entre hacia antes
    después todo toda todos todas cada algo nada mucho mucha muchos otra otros tan así solo siempre nunca ahora hoy aquí`),
  turkish: listed(`
    mısın misin musun müsün mıyım miyim yok lazım gerek gerekiyor istiyor istiyorum önce içinde üzerine hakkında yüzünden
    zaman kaç şimdi bugün lütfen yeni olduğum olacak olabilir yap`),
  vietnamese: listed('tôi mình bạn ấy họ chúng ta ai ở đâu sao thế một hãy giúp muốn thích nhé không'),
  otherScripts: listed(`
    свой свое свои своей своего своих своим своими мое мои моей моего моих моим мою моему твой твоя твои наш наша наши
    который которая которое которые которую которых которой поэтому почему сколько какие какое какую каждый каждую каждое
    каждые этих этим весь вся всем нам вами нами ними нее нему оно буду будут могу можешь хочу хочет нужно нужен нужна
    очень хорошо сейчас здесь пока опять снова зачем то нибудь около перед кроме пожалуйста спасибо
    لأن لأنه لأنها لأني لأنني أنها أنني إني عندي عنده عندها لديه لديها لدي معي معه معها مني منه منها عنه عنها إليه إليها
    ليس ليست كنت تكون أكون أريد يريد تريد يجب يمكنك يمكنني ممكن جدا الآن فقط كثيرا دائما شيء أثناء لذلك لذا بينما اللي شو ايش ليش عشان مش
    است هست هستم هستند نیست بود بودم باشد باشه شد شده شود می‌شود میشه کرد کرده کردم کند کنم کن کنی کنید کردن می‌کند می‌کنم می‌کنه
    دارد دارم داره داشت می‌خواهم می‌خواهد می‌خوام من تو او ما شما آنها این آن اون یک یه خود خودش خودم هر همه خیلی چی چرا چطور
    چند کجا کدام کی آیا یا رو ولی وقتی بعد قبل برام برایم الان امروز لطفا می نمی ها های
    צריך צריכה רוצה אפשר תוכל תוכלי הייתה הייתי היו כמה איזו אילו מאוד יותר הרבה קצת עוד כבר עכשיו היום תמיד משהו הזה הזאת
    כדי לכן ולכן כמעט בערך אפילו עדיין ליד אליו אליה אליי ממנו ממנה ממני בו בה בבקשה תודה טוב
    मैं मेरा मेरी मेरे मुझे मैंने हम हमें हमारा हमारी हमारे तुम आपका आपकी आपके उसका उसकी उसने उन्होंने हूँ हूं रही क्या क्यों क्योंकि
    कैसे कैसा कैसी कब कहाँ कहां बिना पास अब कितने कितनी इसलिए चाहिए सकती करती करो करूँ करूं करना वाला वाली हर आज ठीक गई गए जाता जाती लगता दे
    开 成 放 走 发 找 办 弄 搞 变 算 想 没 没有 帮 帮我 一下 一点 有点 需要 应该 觉得 知道 喜欢 今天 现在 已经 正在 总是 经常 非常 特别 比较 太 真 真的 东西 事 事情
    新 里 样 位 次 种 条 件 张 份 台 两 天 每天 时间 告诉 问题 怎么了 是不是 有没有 能不能
    って った ました ません でした でしょう ましょう ください くれ くれる もらい しまい たい たら けど てる ちょっと とても いつも もう まだ すぐ よく
    どう なぜ いつ どれ どんな こんな そんな みたい ばかり だけ しか くらい ぐらい かも まま はず わけ つもり そう こう あと すごく いい ね よ し しま いま てい 僕 俺 自分 今日 最近 毎日 時 方 事 思 言 行 来 見 使 教 教え 知
    ผม ฉัน ดิฉัน คุณ เธอ มัน นี่ นั่น ไหม มั้ย หน่อย นะ ค่ะ คะ ครับ ช่วย ไหน ทำไม ยังไง อย่างไร เท่าไร เท่าไหร่ กำลัง ควร ดี ชอบ ทำ ตอน วันนี้ บ้าง แค่ จริง ใหม่ ตัว คน
    나는 내가 내 제가 저는 그는 그녀 후 전 중 뒤 때 뭐 뭘 뭐가 수 거 게 건 걸 것을 것은 것이 안 못 더 잘 너무 정말 많이 자주 항상 요즘 지금 오늘 때문 위해 대해 대한 한 두 어디서`),
};

/** What a person has or is, and the published lists hold all the same: father, brother, mother, eye, face, home, child. */
export const NOT_FUNCTION_WORDS: readonly string[] = listed(
  'yüz أب أخ أم عين حار زيارة مايو أيار صباح مساء נגר אף עז घर 아이 팔 전자 타다 토하다 구토하다 巴 阿 本 光',
);

/** The traditional characters in Chinese function words, which the list has in simplified form. */
export const SIMPLIFIED: ReadonlyMap<string, string> = new Map(
  listed(`
    為为 這这 個个 們们 麼么 嗎吗 還还 會会 來来 說说 對对 從从 與与 於于 後后 時时 過过 給给 讓让 沒没 幾几 誰谁 雖虽 樣样 裡里 裏里
    邊边 點点 當当 關关 請请 幫帮 應应 該该 覺觉 經经 總总 現现 較较 別别 無无 論论 則则 僅仅 並并 將将 著着 兒儿 兩两 種种 條条 張张
    歡欢 東东 間间 問问 題题 訴诉 據据 連连 開开 結结 處处 隨随 儘尽 盡尽 許许 內内 妳你`).map((pair) => [
    pair.charAt(0),
    pair.charAt(1),
  ]),
);
