import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isObject } from '../../../shared/text/read-json.ts';
import { conversationSchema } from '../../agent/caller.ts';
import { callTool } from '../../agent/tools/call.ts';
import { RECORD_TURN, TOOLS, UNLISTED_TOOLS } from '../../agent/tools/table.ts';
import { readyAccess } from '../../store/connection/access.ts';
import { JUNK_TIMEOUT, junkBytes, junkValue, mutated, runs } from '../../testing/junk.ts';
import { scratchHome } from '../../testing/junk-imports.ts';
import { furnishedDesk, PATCHES, plausible } from '../../testing/plausible.ts';
import { serveBridge } from './bridge.ts';
import { requestSchema } from './protocol.ts';

const OWNER = { session_id: 'chat', agent: 'sage', user_peer: 'ada' };

test.for([...TOOLS, RECORD_TURN, ...UNLISTED_TOOLS])(
  '$name answers junk with a result',
  JUNK_TIMEOUT,
  async ({ name, input }) => {
    scratchHome();
    const { store } = furnishedDesk();
    const patch = Object.entries(PATCHES).find(
      ([type]) => name === `memory_apply_${type.replaceAll('-', '_')}_patch`,
    )?.[1];
    const packet = { current_card: ['Potter'], message_window: [{ id: 1 }, { id: 2 }], session: { id: 'chat' } };
    const valid = patch ? fc.constant({ patch, packet, apply: true }) : plausible(input);
    await fc.assert(
      fc.asyncProperty(fc.oneof(plausible(input), mutated(valid), mutated(valid), junkValue), async (args) => {
        const result = await callTool(store, conversationSchema.parse(OWNER), name, args);
        expect(result).toMatchObject(result.success ? { success: true } : { error: expect.stringMatching(/\w/) });
      }),
      runs(50),
    );
  },
);

/** The bridge reads files under a conversation's `hermes_home`, so that is never generated. */
function inHome(request: unknown, hermes_home: string): unknown {
  if (!isObject(request) || !isObject(request.conversation)) return request;
  return { ...request, conversation: { ...request.conversation, hermes_home } };
}

test('the bridge answers every line of junk once, and never with an internal error', JUNK_TIMEOUT, async () => {
  const home = scratchHome();
  const { store } = furnishedDesk();
  const access = readyAccess(() => store);
  const owners = plausible(requestSchema).map((request) => ({
    ...(request as object),
    id: 1,
    conversation: OWNER,
    action: 'add',
    target: 'user',
  }));
  const json = fc
    .oneof(plausible(requestSchema), owners, mutated(owners), junkValue)
    .map((request) => JSON.stringify(inHome(request, home)));
  const noise = junkBytes(owners.map((request) => JSON.stringify(request))).map(
    (bytes) => `!${bytes.toString().replace(/[\r\n\u2028\u2029]/g, '')}`,
  );
  await fc.assert(
    fc.asyncProperty(fc.oneof({ weight: 8, arbitrary: json }, noise), async (line) => {
      const [input, output] = [Readable.from([Buffer.from(`${line}\n`)]), new PassThrough()];
      const faults: unknown[] = [];
      const replies = text(output);
      await serveBridge({
        input,
        output,
        open: async () => access,
        onIdle() {},
        onError: (fault) => faults.push(fault),
      });
      output.end();
      expect(faults).toEqual([]);
      expect(JSON.parse(await replies)).not.toMatchObject({ error: { code: 'internal' } });
    }),
    runs(400),
  );
});
