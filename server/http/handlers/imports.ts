import { MemdeskError } from '../../../shared/errors.ts';
import {
  encodingList,
  type FoundSources,
  type importRoutes,
  isOwnChoice,
  type SourceChoice,
} from '../../../shared/routes/imports.ts';
import { findOthers, sourceFoundAt } from '../../importers/finds.ts';
import { importForms, sourceFromForm } from '../../importers/forms.ts';
import { findHermesHomes } from '../../importers/hermes/discover.ts';
import { markdownSource } from '../../importers/hermes/markdown.ts';
import { hermesSessionsSource } from '../../importers/hermes/sessions.ts';
import { honchoApiSource } from '../../importers/honcho/api-source.ts';
import { findHonchoConfig } from '../../importers/honcho/hermes-config.ts';
import { dismissJob, latestJob, startJob } from '../../importers/jobs.ts';
import type { ImportSource } from '../../importers/source.ts';
import { REVIEWER } from '../../review/draft.ts';
import { type Handlers, notInDemo } from './handler.ts';

/** Only a place that was found can be chosen, so a request cannot have any other file read. */
async function sourceOf(choice: SourceChoice): Promise<ImportSource> {
  if (!isOwnChoice(choice)) return sourceFromForm(choice);
  if (choice.kind === 'found') {
    const { path, user_peer: userPeer, assistant_peer: assistantPeer } = choice;
    return sourceFoundAt(path, { userPeer, assistantPeer, encoding: encodingList(choice.encoding) });
  }
  if (choice.kind === 'honcho-api') {
    const { base_url: baseUrl, workspace, api_key: apiKey, identity_map: identityMap } = choice;
    return honchoApiSource({ baseUrl, workspace, apiKey, identityMap });
  }
  const found = findHermesHomes().find(({ home }) => home === choice.home);
  if (!found) throw new MemdeskError('not_found', `No Hermes home was found at ${choice.home}. Reload the page.`);
  if (choice.kind === 'hermes-sessions') return hermesSessionsSource({ hermesHome: found.home });
  return markdownSource({ profileHome: found.home, encoding: encodingList(choice.encoding), skipsUnreadable: true });
}

async function foundSources(): Promise<FoundSources> {
  const hermes = findHermesHomes();
  const honcho = findHonchoConfig((warning) => hermes[0]?.failures.push(warning));
  return { hermes, honcho, others: await findOthers(), forms: importForms() };
}

export const importHandlers: Handlers<typeof importRoutes> = {
  importSources: ({ demo }) => (demo ? { hermes: [], honcho: null } : foundSources()),
  async startImport({ store, demo }, { body }) {
    if (demo) throw notInDemo('forbidden');
    return startJob(store, await sourceOf(body.source), body.mode, REVIEWER);
  },
  latestImport: ({ store }) => ({ job: latestJob(store) }),
  dismissImport({ store }, { params }) {
    dismissJob(store, params.id);
    return { job: latestJob(store) };
  },
};
