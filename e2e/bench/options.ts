import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import type { StoreSize } from './generator/generate.ts';

export interface Options {
  sizes: StoreSize[];
  /** The path of the LoCoMo data, which is not in the repository. */
  locomo: string | undefined;
  embeddings: { url: string; model: string } | undefined;
  /** The `memdesk.js` of another build, to compare with. */
  against: string | undefined;
}

const SIZES: StoreSize[] = ['small', 'large'];

export function readArguments(): { names: string[]; options: Options } {
  const command = new Command('npm run bench --')
    .argument('[suites...]')
    .addOption(new Option('--size <size>', 'only this store, in indexing, speed and buried').choices(SIZES))
    .option('--locomo <file>', 'the LoCoMo data, for recall, buried and queue; a bare *.json argument means the same')
    .option('--embeddings <url>', 'an endpoint on this machine, to measure recall by meaning too')
    .option('--model <name>', 'its embedding model', 'all-minilm')
    .option('--against <file>', 'the memdesk.js of another build, which queue times too')
    .parse();
  const isData = (argument: string): boolean => /\.json$/i.test(argument);
  const {
    size,
    locomo = command.args.find(isData),
    embeddings,
    model,
    against,
  } = command.opts<{ size?: StoreSize; locomo?: string; embeddings?: string; model: string; against?: string }>();
  return {
    names: command.args.filter((argument) => !isData(argument)),
    // npm runs a script in the package's folder, and says in INIT_CWD where it was called.
    options: {
      sizes: size ? [size] : SIZES,
      locomo: locomo && resolve(process.env.INIT_CWD ?? '', locomo),
      against: against && resolve(process.env.INIT_CWD ?? '', against),
      embeddings: embeddings ? { url: embeddings, model } : undefined,
    },
  };
}
