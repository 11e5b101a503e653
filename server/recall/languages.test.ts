import { expect, test } from 'vitest';
import { deskWith, retrieved } from '../testing/search/recall.ts';

// An invented set, written and labelled by a model. Each related turn is about the fact in the same place. The
// unrelated turns share only grammar with the facts. It catches a language that got worse, and is no benchmark.

const LANGUAGES = {
  Chinese: {
    facts: [
      '她每天早上都在公园里练太极拳',
      '因为对花生过敏，所以她从来不吃花生酱',
      '她的儿子正在上海读大学',
      '她养了一只叫豆豆的狗',
      '虽然工作很忙，但是她还在学钢琴',
      '她打算明年把厨房重新装修一下',
    ],
    related: [
      '太极拳适合初学者吗？',
      '这道菜里有没有花生？',
      '我想给儿子寄点吃的',
      '狗一直在叫，该怎么办',
      '推荐几首简单的钢琴曲',
      '厨房的瓷砖选什么颜色好',
    ],
    unrelated: [
      '因为路上堵车，所以会议推迟了',
      '虽然价格很高，但是质量还不错',
      '帮我把这封邮件改得客气一点',
      '我的护照已经过期了怎么办',
      '他们正在讨论一个新的方案',
      '为什么月亮每天看起来都不一样？',
    ],
  },
  Japanese: {
    facts: [
      '毎朝コーヒーを飲んでから出かけています',
      '娘が大阪の高校に通っています',
      'そばにアレルギーがあるので食べられません',
      '週末は山に登ることが多いです',
      'ギターを習い始めたばかりです',
      '腰が痛いので整体に通っています',
    ],
    related: [
      'コーヒー豆のおすすめを教えて',
      '娘の誕生日プレゼントを考えてください',
      'このお菓子にそばは入っていますか',
      '山で必要な装備は何ですか',
      'ギターの弦を交換したい',
      '腰にいいストレッチはありますか',
    ],
    unrelated: [
      'モニターが映らないので困っています',
      'この資料を英語に訳してください',
      '電車が遅れているので少し待ってもらえますか',
      '会議の議事録をまとめることはできますか',
      '空が青いのはなぜですか',
      'パスワードを忘れてしまったばかりです',
    ],
  },
  Korean: {
    facts: [
      '매일 아침에 한강에서 자전거를 타고 있어요',
      '딸이 부산에서 대학교에 다닙니다',
      '새우 알레르기가 있어서 먹지 않습니다',
      '주말에는 텃밭에서 토마토를 키워요',
      '요즘 피아노를 배우고 있습니다',
      '회사 때문에 판교로 이사했어요',
    ],
    related: [
      '자전거 체인이 자꾸 빠져요',
      '딸은 어떤 선물을 좋아할까?',
      '이 요리에 새우가 들어가나요?',
      '토마토 잎이 노랗게 변했어요',
      '피아노는 어떤 곡부터 치면 돼?',
      '판교에 맛집 좀 알려줘',
    ],
    unrelated: [
      '프린터가 고장 나 있어서 곤란합니다',
      '비 때문에 회의가 취소됐어요',
      '이 문장을 영어로 번역해 주세요',
      '요즘 환율이 오르고 있습니다',
      '은행에서 서류를 받지 않았어요',
      '하늘은 왜 파란색이에요?',
    ],
  },
  Turkish: {
    facts: [
      'Her sabah sahilde köpeğini gezdiriyor',
      'Kızı için bir piyano almayı düşünüyor',
      'Fıstığa alerjisi olduğu için baklava yemiyor',
      'Hafta sonları bahçede domates yetiştiriyor',
      'İzmir ile Ankara arasında çok seyahat ediyor',
      'Bir hastanede hemşire olarak çalışıyor',
    ],
    related: [
      'Köpeğim neden bu kadar havlıyor?',
      'Hangi piyano daha iyi?',
      'Baklavanın içinde ne var?',
      'Domatesleri ne zaman sulamalıyım?',
      "Ankara'ya ucuz bilet bul",
      'Hastanede nöbet için ne götürsem?',
    ],
    unrelated: [
      'Müdür için kısa bir dilekçe yaz',
      'Bu hata ne anlama geliyor?',
      'Yazıcı ile ilgili bir sorun var',
      'Toplantı çok uzun olduğu için yoruldum',
      'Her dosyayı ayrı olarak kaydet',
      'Gökyüzü neden mavi?',
    ],
  },
  Russian: {
    facts: [
      'По утрам она бегает в парке около дома',
      'У неё аллергия на орехи, поэтому она их не ест',
      'Её сын учится в университете в Казани',
      'Она копит на машину, которая будет больше старой',
      'Для дачи она купила новые качели',
      'После работы она ходит в бассейн',
    ],
    related: [
      'Какой парк ближе всего?',
      'Есть ли в этом торте орехи?',
      'Что подарить сыну?',
      'Какую машину выбрать?',
      'Как закрепить качели?',
      'Что взять с собой в бассейн?',
    ],
    unrelated: [
      'Составь план для презентации',
      'Почему принтер не печатает после обновления?',
      'Переведи фразу, которая будет в заголовке',
      'У меня вопрос по налогам, поэтому я пишу',
      'Сколько лететь до Луны?',
      'Расскажи мне что-нибудь о динозаврах',
    ],
  },
  Arabic: {
    facts: [
      'تعمل ممرضة في المستشفى منذ خمس سنوات',
      'لديها حساسية من الفراولة ولذلك لا تأكلها',
      'ابنها يدرس الهندسة في الجامعة',
      'تذهب إلى المسبح كل صباح قبل العمل',
      'تريد أن تشتري سيارة لأن القديمة تعطلت',
      'تزرع النعناع على الشرفة',
    ],
    related: [
      'ما أقرب مستشفى من هنا؟',
      'هل في هذه الكعكة فراولة؟',
      'كيف أسجل بالجامعة؟',
      'أبحث عن مسبح مغلق',
      'كم سعر السيارات الكهربائية؟',
      'كيف أسقي نعناعي؟',
    ],
    unrelated: [
      'اكتب رسالة إلى المدير عن الاجتماع',
      'لماذا لا تطبع الطابعة منذ أمس؟',
      'أريد أن أفهم هذا الخطأ لأن البرنامج يتوقف',
      'ترجم كل هذه الجملة من الفرنسية',
      'ما الذي حدث قبل الثورة الصناعية؟',
      'هل يمكنك تلخيص المقال؟',
    ],
  },
  Hebrew: {
    facts: [
      'היא גרה בחיפה עם שני חתולים',
      'יש לה אלרגיה לבוטנים ולכן היא לא אוכלת אותם',
      'הבת שלה לומדת רפואה באוניברסיטה',
      'בכל בוקר היא רוכבת על האופניים לעבודה',
      'היא רוצה לשפץ את המטבח כי הוא ישן',
      'אחרי הצהריים היא מנגנת בפסנתר',
    ],
    related: [
      'איך מגיעים לחיפה ברכבת?',
      'יש בוטנים בעוגה הזאת?',
      'מתי נפתחת ההרשמה לאוניברסיטה?',
      'איפה מתקנים אופניים?',
      'איזה צבע מתאים למטבח?',
      'כמה עולה לכוון פסנתר?',
    ],
    unrelated: [
      'תכתוב לי מכתב למנהל על הפגישה',
      'למה המדפסת לא מדפיסה אחרי העדכון?',
      'אני רוצה להבין את השגיאה הזאת כי היא חוזרת',
      'תתרגם את כל המשפט לצרפתית',
      'יש לי שאלה על מסים',
      'מה ההבדל בין וירוס לחיידק?',
    ],
  },
  German: {
    facts: [
      'Sie fährt jeden Morgen mit dem Fahrrad ins Büro',
      'Weil sie gegen Nüsse allergisch ist, isst sie keine',
      'Ihre Tochter studiert seit zwei Jahren in Leipzig',
      'Sie möchte die Küche renovieren, wenn sie Geld hat',
      'Am Wochenende singt sie in einem Chor',
      'Nach der Arbeit kümmert sie sich um ihre Bienen',
    ],
    related: [
      'Mein Fahrrad hat einen Platten',
      'Sind in dem Kuchen Nüsse?',
      'Wie komme ich am besten nach Leipzig?',
      'Welche Fliesen passen in eine Küche?',
      'Was könnten wir mit dem Chor aufführen?',
      'Wann füttert man Bienen?',
    ],
    unrelated: [
      'Schreib eine Absage, weil ich keine Lust habe',
      'Der Drucker geht seit gestern nicht mehr',
      'Ich möchte wissen, was passiert, wenn Wasser gefriert',
      'Übersetze jeden Satz ins Französische',
      'Wie wehrt man sich gegen eine Mieterhöhung?',
      'Worum geht es in einem Sonett?',
    ],
  },
};

/** Of six. */
const FLOOR = 5;

test.each(Object.entries(LANGUAGES))('in %s, a turn gets its fact, and grammar alone gets none', (_, set) => {
  const desk = deskWith(...set.facts);
  const recalled = set.related.filter((turn, at) => retrieved(desk, turn).includes(`f000${at}`));
  const quiet = set.unrelated.filter((turn) => retrieved(desk, turn).length === 0);
  expect(recalled.length).toBeGreaterThanOrEqual(FLOOR);
  expect(quiet.length).toBeGreaterThanOrEqual(FLOOR);
});
