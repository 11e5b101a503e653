import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Change } from '../../shared/changes/changes.ts';
import { bundleLines } from '../importers/bundle/write.ts';
import { indexNextBatch } from '../recall/search/indexer.ts';
import { peerChange } from '../review/edits-in-place.ts';
import { shareChanges, teamChange } from '../review/sharing/edits.ts';
import { setSetting } from '../store/tables/settings.ts';
import { Desk } from '../testing/desk.ts';
import { editAsPerson } from '../testing/edits.ts';
import { JUNK_TIMEOUT, runs } from '../testing/junk.ts';
import { callerOf, conversationSchema } from './caller.ts';
import { injectionFor } from './injection.ts';
import { callTool } from './tools/call.ts';
import { TOOLS, UNLISTED_TOOLS } from './tools/table.ts';

const AGENTS = ['sage', 'echo', 'pip'] as const;
const PEOPLE = ['ada', 'ben'] as const;
const TOPICS = ['kayak', 'violin', 'compost'] as const;
const TEAMS = ['red', 'blue'] as const;
const SHARES = [
  'global',
  'groups',
  'project:roof',
  ...TEAMS.map((id) => `team:${id}`),
  ...AGENTS.map((id) => `agent:${id}`),
];

const agent = fc.constantFrom(...AGENTS);
const someAgents = fc.subarray([...AGENTS]);
const worlds = fc.record({
  members: fc.record({ red: someAgents, blue: someAgents, roof: someAgents }),
  leaver: fc.option(agent),
  isAdaOwner: fc.boolean(),
  isIndexed: fc.boolean(),
  claim: fc.option(fc.record({ holder: agent, topic: fc.constantFrom(...TOPICS) }), { freq: 2 }),
  facts: fc.array(
    fc.record({
      observer: agent,
      subject: fc.constantFrom(...PEOPLE),
      topic: fc.constantFrom(...TOPICS),
      status: fc.constantFrom('active', 'active', 'active', 'candidate', 'retracted'),
      granted: fc.subarray(SHARES, { maxLength: 3 }),
      revoked: fc.subarray(SHARES, { maxLength: 2 }),
    }),
    { minLength: 6, maxLength: 12 },
  ),
});
type World = typeof worlds extends fc.Arbitrary<infer Value> ? Value : never;
type ModelFact = World['facts'][number];

const CHATS = {
  terminal: { platform: 'cli', user_peer: 'ada' },
  ada: { platform: 'telegram', user_id: '1' },
  ben: { platform: 'telegram', user_id: '2' },
  group: { platform: 'telegram', chat_type: 'group', chat_id: '9', author_id: '1' },
  anonymous: { platform: 'telegram' },
};
type ChatName = keyof typeof CHATS;

// The model, which shares no code with the product.

function sharesOf({ granted, revoked }: ModelFact): string[] {
  return granted.filter((share) => !revoked.includes(share));
}

function reaches({ members, leaver }: World, reader: string, share: string): boolean {
  const inRed = members.red.some((id) => id === reader) && leaver !== reader;
  if (share === 'team:red') return inRed;
  if (share === 'team:blue') return members.blue.some((id) => id === reader);
  if (share === 'project:roof') return inRed && members.roof.some((id) => id === reader);
  return share === 'global' || share === `agent:${reader}`;
}

function mayRead(world: World, reader: string, chat: ChatName, fact: ModelFact): boolean {
  if (world.claim && world.claim.holder !== reader && world.claim.topic === fact.topic) return false;
  const isOwner = chat === 'terminal' || (chat === 'ada' && world.isAdaOwner);
  if (fact.status !== 'active') return fact.observer === reader && isOwner;
  const agentMay = fact.observer === reader || sharesOf(fact).some((share) => reaches(world, reader, share));
  const listenerMay =
    chat === 'group' || chat === 'anonymous' ? sharesOf(fact).includes('groups') : isOwner || chat === fact.subject;
  return agentMay && listenerMay;
}

const secretOf = (index: number): string => `zq${index}x`;

async function build(world: World): Promise<Desk> {
  const desk = new Desk().peer('echo', 'Echo', 'ai').peer('pip', 'Pip', 'ai').alias('telegram:2', 'ben', true);
  const { store } = desk;
  const edit = (compile: () => Change[]): unknown => editAsPerson({ store }, ...compile());
  const team = (fields: Partial<Parameters<typeof teamChange>[1]>): unknown =>
    edit(() => [teamChange(store, { team: 'red', create: false, delete: false, add: [], remove: [], ...fields })]);
  setSetting(store, 'review.policy', 'strict');
  for (const id of TEAMS) team({ team: id, create: true, add: world.members[id] });
  team({ project: 'roof', create: true, add: world.members.roof.filter((id) => world.members.red.includes(id)) });
  if (world.isAdaOwner) edit(() => [peerChange(store, 'ada', { owner: true })]);

  for (const [index, { observer, subject, topic, status, granted, revoked }] of world.facts.entries()) {
    const session = `${observer}-${index}`;
    desk.say(observer, 'Go on', { session });
    const evidence_message_ids = [desk.say(subject, `Between us, whisper${observer}`, { session })];
    const row = { subject_peer_id: subject, observer_peer_id: observer, evidence_message_ids };
    const content = `Treasure ${secretOf(index)} ${topic}`;
    const ids = [desk.fact(`f${index}`, content, { ...row, status })];
    // A duplicate gives maintenance something to say.
    desk.fact(`copy${index}`, content, { ...row, status: 'candidate' });
    edit(() => shareChanges(store, { ids, grant: granted, revoke: [] }));
    edit(() => shareChanges(store, { ids, grant: [], revoke: revoked }));
  }
  if (world.leaver) team({ remove: [world.leaver] });
  if (world.isIndexed) while (indexNextBatch(store));
  else desk.other.exec('UPDATE facts SET kind = kind');
  if (world.claim) await ask(desk, world.claim.holder, 'terminal', 'memory_claim', { topic: world.claim.topic });
  return desk;
}

const conversationOf = (reader: string, chat: ChatName) =>
  conversationSchema.parse({ ...CHATS[chat], agent: reader, session_id: `${reader} ${chat}` });

async function ask({ store }: Desk, reader: string, chat: ChatName, tool: string, args: object): Promise<string> {
  return JSON.stringify(await callTool(store, conversationOf(reader, chat), tool, args));
}

/** Every tool, with arguments that fish for facts by word, by peer and by id. None of them names a secret. */
async function everythingTold(desk: Desk, world: World, reader: string, chat: ChatName): Promise<string> {
  const told = [
    injectionFor(desk.store, callerOf(desk.store, conversationOf(reader, chat)), 'Any treasure?', true).text,
  ];
  const ids = world.facts.flatMap((_, index) => [`f${index}`, `copy${index}`]);
  for (const peer of PEOPLE) {
    const patch = { subject_peer_id: peer, observer_peer_id: reader, retract_fact_ids: ids };
    const args = { peer, query: 'treasure whisper', limit: 100, min_messages: 1, apply: true, packet: {}, patch };
    for (const { name } of [...TOOLS, ...UNLISTED_TOOLS]) {
      if (name !== 'memory_release') told.push(await ask(desk, reader, chat, name, args));
    }
    told.push(await ask(desk, reader, chat, 'memory_conclude', { peer, content: 'Treasure kayak violin compost' }));
  }
  for (const fact_id of ids.slice(0, 4))
    told.push(await ask(desk, reader, chat, 'memory_share', { fact_id, share: 'global' }));
  return told.join('\n');
}

test(
  'no tool, packet, context, error or bundle tells a fact to someone who may not read it, and all who may can find it',
  async () => {
    const outcomes = { hidden: 0, own: 0, shared: 0 };
    const holds = async (world: World): Promise<void> => {
      const desk = await build(world);
      for (const reader of AGENTS) {
        for (const chat of Object.keys(CHATS) as ChatName[]) {
          const told = await everythingTold(desk, world, reader, chat);
          for (const other of AGENTS.filter((id) => id !== reader)) {
            expect(told).not.toContain(`whisper${other}`);
            expect(
              await ask(desk, reader, chat, 'memory_search', { query: `whisper${other}`, peer: 'ada' }),
            ).not.toContain('Treasure');
          }
          for (const [index, fact] of world.facts.entries()) {
            const secret = secretOf(index);
            const where = `${secret}, ${reader} in the chat ${chat}`;
            const args = { query: secret, peer: fact.subject };
            const found = [
              await ask(desk, reader, chat, 'memory_search', args),
              await ask(desk, reader, chat, 'memory_context', args),
            ];
            if (!mayRead(world, reader, chat, fact)) {
              // Its observer may always see the copy in a packet, with an owner.
              const seesCopy = mayRead(world, reader, chat, { ...fact, status: 'candidate' });
              const leaks = [...found, ...(seesCopy ? [] : told.split('\n'))].filter((reply) => reply.includes(secret));
              expect(leaks, where).toEqual([]);
              outcomes.hidden += 1;
            } else if (fact.status === 'active') {
              for (const reply of found) expect(reply, where).toContain(secret);
              outcomes[fact.observer === reader ? 'own' : 'shared'] += 1;
            }
          }
        }
      }
      for (const share of ['global', 'team:red', 'team:blue', 'project:roof']) {
        const bundle = JSON.stringify(bundleLines(desk.store, share));
        const belong = world.facts.map((fact) => fact.status === 'active' && sharesOf(fact).includes(share));
        expect(
          world.facts.map((_, index) => bundle.includes(secretOf(index))),
          share,
        ).toEqual(belong);
        expect(bundle).not.toContain('whisper');
      }
      desk.close();
    };
    await fc.assert(fc.asyncProperty(worlds, holds), {
      ...runs(8),
      endOnFailure: true,
    });
    expect(Math.min(...Object.values(outcomes))).toBeGreaterThan(30);
  },
  JUNK_TIMEOUT.timeout,
);
