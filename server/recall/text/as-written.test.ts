import { describe, expect, test } from 'vitest';
import { safetyFlags } from '../../review/checks/text.ts';
import { Desk, PAIR, patch } from '../../testing/desk.ts';
import { deskWith, found, indexed, retrieved } from '../../testing/search/recall.ts';
import { buildContext } from '../context/context.ts';
import { find } from '../find.ts';
import { operatorScope } from '../scope.ts';

const isRecalled = (fact: string, turn: string): boolean => retrieved(deskWith(fact), turn).length > 0;

describe('function words', () => {
  test.each([
    ['因为下雨所以取消了野餐', '因为打印机坏了所以迟到', '野餐怎么样了'],
    ['因為下雨，我們還是取消了這個野餐', '因為這個印表機壞了，我們還是遲到了', '野餐怎麼樣了'],
    [
      '猫を飼っているので早く帰ります',
      'プリンターが壊れているので困っています',
      'うちの猫がご飯を食べてくれないんです',
    ],
    ['お昼はいつもうどんを食べています', 'どんな本を読んでいますか', 'うどんのレシピを教えてください'],
    ['고양이를 키우고 있어서 일찍 퇴근합니다', '프린터가 고장 나 있어서 전화합니다', '고양이가 밥을 안 먹어요'],
    ['เขาไม่กินกุ้งเพราะว่าแพ้', 'เขาไม่มาประชุมเพราะว่าฝนตก', 'เมนูนี้มีกุ้งไหม'],
    ['Annesi için bir atkı örüyor', 'Toplantı için bir sunum hazırla', 'Atkı için hangi yün iyi?'],
    ['Annesi için bir atkı örüyor', 'toplanti icin bir sunum hazirla', 'atki bitti mi'],
    ['Annesi için bir atkı örüyor', 'Patrona bir mail yaz', 'Annesine ne alabilir?'],
    ['Опаздывает из-за пробок', 'Что-то не так из-за обновления', 'Какие сегодня пробки?'],
    ['Купила лампу для кухни', 'Напиши письмо для директора', 'Где лампа?'],
    [
      'Fährt mit dem Rad, weil er sich kein Auto kauft',
      'Schreib mir, weil er sich nicht meldet',
      'Mein Rad ist kaputt',
    ],
    ["C'est parce qu'elle n'a pas de voiture", "C'est faux parce qu'elle n'a pas lu", "J'aimerais une voiture"],
    ['تسكن مع أختها وهي طبيبة', 'اكتب رسالة مع اعتذار وهي قصيرة', 'أبحث عن طبيبة'],
    ['היא עובדת מהבית ולא נוסעת', 'היא שלחה מכתב ולא קיבלה תשובה', 'איך מסדרים משרד בבית?'],
  ])('alone do not recall %s', (fact, unrelated, related) => {
    expect([isRecalled(fact, unrelated), isRecalled(fact, related)]).toEqual([false, true]);
  });

  test.each([
    ['Her son plays chess', 'Pick up my son at five'],
    ['Her son plays chess', 'son birthday present ideas'],
    ['她去年搬到了日本', '日本有什么好吃的？'],
    ['她在写一本小说', '给我推荐几部小说吧'],
    ['Son is named Ben', 'Ben, Ada, Dan'],
    ['Brother Dan lives in Leeds', "Dan's van"],
    ['Brother Dan lives in Leeds', 'Dan and Ben'],
    ['اسم ابنه علي', 'متى عيد ميلاد علي؟'],
    ['زوجته اسمها منى', 'أين منى'],
    ['Yüz ameliyatı oldu', 'Yüz nasıl?'],
    ['Writes about the war', 'war museum'],
    ['Has back pain', 'the pain is worse'],
    ['لديه أخ في دبي', 'هل عنده أخ'],
  ])('of one language stay topics in another: %s', (fact, turn) => {
    expect(isRecalled(fact, turn)).toBe(true);
  });

  test('a character does not recall a longer word that has it, unless it is all that was asked', () => {
    expect([isRecalled('她的手机是去年换的', '打印机坏了'), isRecalled('她喜欢喝绿茶', '茶呢？')]).toEqual([
      false,
      true,
    ]);
  });

  test('are still found by a search for them', () => {
    expect(found(deskWith('Купила лампу для кухни').store, 'для')).toHaveLength(1);
  });
});

describe('a word inside another', () => {
  test.each([
    ['تعمل في المستشفى', ['مستشفى', 'بالمستشفى', 'وللمستشفى', 'مُسْتَشْفَى', 'مستشفي']],
    ['مستشفى قريب من بيتها', ['المستشفى', 'فبالمستشفى', 'البيت']],
    ['גרה בירושלים', ['ירושלים', 'לירושלים', 'וכשבירושלים', 'יְרוּשָׁלִים']],
    ['ירושלים היא עיר הולדתה', ['ומירושלים', 'מהעיר']],
    ['יש לה מעיל בַּשִּׁכְבָה', ['שכבה']],
    ['PDF\u200cها را در کتاب\u200cخانه نگه می\u200cدارد', ['pdf', 'كتاب', 'کتابخانه']],
    [
      'The retry logic lives in fetchUserProfile',
      ['user profile', 'FETCHUSERPROFILE', 'fetch_user_profile', 'UserProfile'],
    ],
    ['Wrote parseHTTPResponse and XMLReader', ['http', 'response', 'xml reader', 'parsehttpresponse']],
    ['Calls S3Client, base64Encode and getUserIDs', ['s3', 'encode', 'base64', 'ids']],
    ['The user profile page is slow', ['fetchUserProfile', 'UserProfileView']],
    ['Heißt ÜbersichtSeite im Code', ['übersicht', 'seite']],
  ])('is found in %s', (fact, queries) => {
    const desk = new Desk();
    desk.fact('fact', fact);
    desk.say('ada', fact);
    const missed = (): string[] =>
      queries.filter((text) => {
        const messages = find(desk.store, operatorScope(desk.store), { in: 'messages', text, limit: 5 });
        return found(desk.store, text).length === 0 || messages.hits.length === 0;
      });
    expect(missed()).toEqual([]);
    indexed(desk);
    expect(missed()).toEqual([]);
  });

  test.each([
    ['שמן', 'קונה שמן', 'יש לה משמן'],
    ['משמן', 'יש לה משמן', 'קונה שמן'],
    ['المستشفى', 'تعمل في المستشفى', 'مستشفى قريب'],
    ['profile', 'Edited her profile on Monday evening', 'Calls fetchUserProfile'],
    ['fetch', 'The dog can fetch a ball', 'fetchUser, fetchOrders, fetchItems'],
    ['fetchUserProfile', 'The log says FETCHUSERPROFILE', 'Fetch the user profile'],
  ])('ranks below the word %s itself, however many newer facts have it', (query, exact, other) => {
    const { store } = deskWith(exact, ...Array.from({ length: 450 }, (_, n) => `${other} ${n + 100}`));
    expect(found(store, query).slice(0, 2)).toEqual([exact, `${other} 549`]);
  });

  test('is found beside many facts that have the word itself', () => {
    const desk = deskWith('Calls fetchUserProfile', ...Array.from({ length: 30 }, (_, n) => `Profile number ${n}`));
    const { hits } = find(desk.store, operatorScope(desk.store), { in: 'facts', text: 'profile', limit: 50 });
    expect(hits.at(-1)?.row.content).toBe('Calls fetchUserProfile');
  });

  test.each([
    ['The retry logic lives in fetchUserProfile', 'The user profile fails to load on Tuesdays', true],
    ['The user profile page is slow', 'Look at UserProfile before lunch', true],
    ['Prefers PostgreSQL', 'Is Postgres good for time series data?', true],
    ['יש לו כלב גדול', 'לב', false],
    ['כואב לו הלב', 'לב', true],
    ['Works on a MacBook', 'Book a table for dinner', false],
    ['Takes the tube to the office', 'Summarise this YouTube video', false],
  ])('recalls "%s" for "%s": %s', (fact, turn, expected) => {
    expect(isRecalled(fact, turn)).toBe(expected);
  });
});

describe('a joiner', () => {
  test.each([
    'র\u200d্যাকেট',
    'PDF\u200cها',
    '10\u200cتا',
    'می\u200cرود',
    'अ\u200dॅप',
    'Google\u200cలో',
    'അവന്\u200d',
    '❤️\u200d🔥',
  ])('in %s raises no flag, and reaches the prompt as it was written', (content) => {
    const desk = new Desk();
    const evidence_message_ids = [desk.say('ada', content)];
    const { id } = desk.propose(patch('consolidation', { new_facts: [{ content, evidence_message_ids }] }));
    expect(desk.view(id).changes[0]?.flags).toEqual([]);
    desk.approve(id);
    expect(buildContext(desk.store, PAIR).text).toContain(`- ${content} (`);
  });

  test.each([
    'pass\u200dword',
    'cafe\u0301\u200cteria',
    'pass\ufe0f\u200dword',
    'PDF\u200c\u200cها',
    'র\u200d\u200c\u200d্যাকেট',
    'PDF\u202eها',
  ])('or an override in %j is flagged', (content) => {
    expect(safetyFlags([content]).map(({ code }) => code)).toEqual(['hidden_characters']);
  });
});
