// `npm run test:long`: every check, with the long runs of the seeded tests.
process.env.MEMDESK_LONG = '1';
await import('./test.js');

export {};
