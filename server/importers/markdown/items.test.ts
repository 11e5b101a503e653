import { expect, test } from 'vitest';
import { itemsIn, worded } from './items.ts';

test.each([
  ['# My notes\n\n- a\n* b\n-\n1. c\n2) d\n• e', ['a', 'b', 'c', 'd', 'e']],
  ['# Tomas\n## Likes\n- tea\n## Dislikes:\n- olives', ['Tomas > Likes: tea', 'Tomas > Dislikes: olives']],
  ['Food\n====\n\n- tea\n\nDrink\n=====\n\n- gin', ['Food: tea', 'Drink: gin']],
  ['- Moved to\n  Porto in\nthe spring', ['Moved to Porto in the spring']],
  ['- Pets\n  - cat\n  - dog\n- Rows.\n  - badly', ['Pets: cat', 'Pets: dog', 'Rows.\n- badly']],
  ['Is a joiner.\nTools:\n- saw\nHas a shed.', ['Is a joiner.', 'Tools: saw', 'Has a shed.']],
  ['Allergies:\nPeanuts\n\nDislikes:\n\nOlives', ['Allergies: Peanuts', 'Dislikes: Olives']],
  ['**Food**\n\n- tea\n- **Name:** Ada', ['Food: tea', 'Food: Name: Ada']],
  ['Ada moved to\nPorto in May.\n\nLikes tea\nHas a dog', ['Ada moved to Porto in May.', 'Likes tea', 'Has a dog']],
  ['Run:\n\n```sh\n# all\n\n- make <!-- x -->\n```\n\n- b', ['Run:\n# all\n- make <!-- x -->', 'b']],
  ['| Who | Eats |\n\n|--|--|\n\n| Ada | figs |\n| Ben | |', ['Who: Ada; Eats: figs', 'Who: Ben']],
  ['| Who |\n|--|\n| `a | b` |', ['`a | b`']],
  ['<!-- a\n- b -->\n<rules>\n- c <!-- d -->\n- `<!-- e -->`\n</rules>', ['c', '`<!-- e -->`']],
  [
    '    - a\n    - b\n\n> Said so\n\n[docs]: https://example.com',
    ['a', 'b', 'Said so', '[docs]: https://example.com'],
  ],
  ['## Empty\n\n## Never deploy on Fridays\n\n---', ['Never deploy on Fridays']],
  ['- a\n-\u00a0b\n\u00a0\u00a0-\u00a0c', ['a', 'b: c']],
  ['Likes tea\n---\nHas a dog', ['Likes tea', 'Has a dog']],
])('the facts of %j are %j', (text, facts) => expect(itemsIn(text).map(worded)).toEqual(facts));
