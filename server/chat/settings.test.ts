import { expect, test } from 'vitest';
import { settingsFrom } from './settings.ts';
import { NO_TEMPLATE, readTemplate } from './template.ts';

test.each([
  'model: tiny\nsystem: Be brief.\nparameters:\n  num_ctx: 8192\n  temperature: 0.2',
  'Model: tiny\nsystemPrompt: |\n  Be brief.\noptions: {numCtx: "8192", temperature: 0.2}\n---\n',
  'model:\n  name: tiny\n  parameters: {context-window: 8192}\nsystem_prompt: Be brief.\ntemperature: 0.2\nseed:',
])('a template may spell and nest its keys in several ways (%#)', (text) => {
  const parameters = { num_ctx: 8192, temperature: 0.2 };
  expect(readTemplate(text, 't.yaml')).toEqual({ model: 'tiny', system: 'Be brief.', parameters, ignored: [] });
});

test('a key that is not used is reported by name', () => {
  expect(readTemplate('modle: tiny\napi_key: secret', 't.yaml')).toEqual({
    parameters: {},
    ignored: ['modle', 'api_key'],
  });
});

test.each([
  ['num_ctx: lots', /t\.yaml.*parameters\.num_ctx must be a/],
  ['model: a\nmodel: b', /line 2, column 1\. Fix/],
  ['- tiny', /should hold keys/],
  ['model: a\n---\nmodel: b', /several documents/],
])('a bad template is refused with its cause (%#)', (text, message) => {
  expect(() => readTemplate(text, 't.yaml')).toThrow(message);
});

test('a flag wins over the template, and the template over the environment', () => {
  const env = { OLLAMA_MODEL: 'env', OLLAMA_HOST: '0.0.0.0' };
  const template = readTemplate('model: file\nbase_url: http://localhost:8080/v1/', 't.yaml');
  expect(settingsFrom({}, NO_TEMPLATE, env)).toMatchObject({ model: 'env', baseUrl: 'http://127.0.0.1:11434' });
  expect(settingsFrom({}, template, env)).toMatchObject({ model: 'file', api: 'openai' });
  expect(settingsFrom({ model: 'flag', baseUrl: 'localhost:9000' }, template, env)).toMatchObject({
    model: 'flag',
    api: 'ollama',
    baseUrl: 'http://localhost:9000',
  });
});

test("OpenAI's key is not meant for another company's server, and a password in a URL is not repeated", () => {
  const keyFor = (baseUrl: string) => settingsFrom({ baseUrl }, NO_TEMPLATE, { OPENAI_API_KEY: 'k' }).key;
  expect(keyFor('https://api.openai.com/v1')).toBe('k');
  expect(keyFor('https://models.example/v1')).toBeUndefined();
  expect(() => keyFor('https://ada:hunter2@models.example/v1')).toThrow(/^(?!.*hunter2).*no password/);
});
