import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import type { StoreSize } from './generator/generate.ts';

export interface Options {
  sizes: StoreSize[];
  /** The path of the LoCoMo data, which is not in the repository. */
  locomo: string | undefined;
  /** Labelled stories, and a folder for the second look's packets and answers. */
  stories: string | undefined;
  looks: string | undefined;
  embeddings: { url: string; model: string } | undefined;
  /** The `memdesk.js` of another build, to compare with. */
  against: string | undefined;
}

const SIZES: StoreSize[] = ['small', 'large'];

export function readArguments(): { names: string[]; options: Options } {
  const command = new Command('npm run bench --')
    .argument('[suites...]')
    .addOption(new Option('--size <size>', 'only this store, in indexing, speed and buried').choices(SIZES))
    .option(
      '--locomo <file>',
      'the LoCoMo data, for every suite but checks, first-screen, import and maintenance; a bare *.json argument means the same',
    )
    .option('--stories <file>', 'labelled stories, for checks and findings')
    .option('--looks <folder>', "where checks leaves the second look's packets, and finds its answers")
    .option('--embeddings <url>', 'an endpoint on this machine, to measure recall by meaning too, and checks with it')
    .option('--model <name>', 'its embedding model', 'all-minilm')
    .option('--against <file>', 'the memdesk.js of another build, which queue and first-screen time too')
    .parse();
  const isData = (argument: string): boolean => /\.json$/i.test(argument);
  const {
    size,
    locomo = command.args.find(isData),
    embeddings,
    model,
    against,
    stories,
    looks,
  } = command.opts<
    { size?: StoreSize; model: string } & Partial<
      Record<'locomo' | 'embeddings' | 'against' | 'stories' | 'looks', string>
    >
  >();
  // npm runs a script in the package's folder, and says in INIT_CWD where it was called.
  const given = (path: string | undefined): string | undefined => path && resolve(process.env.INIT_CWD ?? '', path);
  return {
    names: command.args.filter((argument) => !isData(argument)),
    options: {
      sizes: size ? [size] : SIZES,
      locomo: given(locomo),
      stories: given(stories),
      looks: given(looks),
      against: given(against),
      embeddings: embeddings ? { url: embeddings, model } : undefined,
    },
  };
}
