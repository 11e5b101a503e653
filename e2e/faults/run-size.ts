export const IS_LONG = process.env.MEMDESK_LONG === '1';
export const SEED = Number(process.env.MEMDESK_SEED ?? 20_260_310);
