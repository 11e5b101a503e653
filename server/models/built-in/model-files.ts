import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { DEFAULT_MODEL } from '../../../shared/schemas/meaning.ts';
import { expandPath } from '../../store/connection/location.ts';

export interface ModelFile {
  /** Within the hub's repository, and within a folder. */
  name: string;
  path: string;
  /** Known for the default model alone. */
  pin: { bytes: number; sha256: string } | undefined;
}

export type ModelFiles = Record<'config' | 'tokenizer' | 'weights', ModelFile>;

const DEFAULT_FILES = {
  config: {
    name: 'tokenizer_config.json',
    bytes: 366,
    sha256: '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
  },
  tokenizer: {
    name: 'tokenizer.json',
    bytes: 711_661,
    sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
  },
  weights: {
    name: 'onnx/model_quantized.onnx',
    bytes: 22_972_370,
    sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
  },
};

/** llama.cpp names a model by the path of its file. */
export function isFolder(model: string): boolean {
  return (isAbsolute(model) || /^(~|\.\.?)([\\/]|$)/.test(model)) && !/\.gguf$/i.test(model);
}

export function isHubName(model: string): boolean {
  return /^\w[\w.-]*\/\w[\w.-]*$/.test(model) && !/\.gguf$/i.test(model);
}

/** Anything else in `embeddings.model`, such as "all-minilm", was meant for an endpoint. */
export function builtInModel(setting: string): string {
  return isFolder(setting) || isHubName(setting) ? setting : DEFAULT_MODEL;
}

function userCache(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (XDG_CACHE_HOME && isAbsolute(XDG_CACHE_HOME)) return XDG_CACHE_HOME;
  if (process.platform === 'win32') return LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

export function folderOf(model: string, cache = userCache()): string {
  return isFolder(model) ? expandPath(model) : join(cache, 'memdesk', 'models', model);
}

export function filesOf(model: string, folder = folderOf(model)): ModelFiles {
  const file = ({ name, ...pin }: typeof DEFAULT_FILES.config): ModelFile => ({
    name,
    path: join(folder, name),
    pin: model === DEFAULT_MODEL ? pin : undefined,
  });
  const { config, tokenizer, weights } = DEFAULT_FILES;
  return { config: file(config), tokenizer: file(tokenizer), weights: file(weights) };
}

/** A `glance` reads no file, so it misses damage that leaves the size as it was. */
export function faultIn({ path, pin }: ModelFile, look: 'glance' | 'checksum'): string | null {
  try {
    const { size } = statSync(path);
    const sha256 = (): string => createHash('sha256').update(readFileSync(path)).digest('hex');
    const isSound = pin ? size === pin.bytes && (look === 'glance' || sha256() === pin.sha256) : size > 0;
    return isSound ? null : `${path} is damaged`;
  } catch (error) {
    return `${path} ${(error as NodeJS.ErrnoException).code === 'EACCES' ? 'cannot be read' : 'is missing'}`;
  }
}

export function firstFault(model: string, look: 'glance' | 'checksum'): string | null {
  return (
    Object.values(filesOf(model))
      .map((file) => faultIn(file, look))
      .find(Boolean) ?? null
  );
}

export function remedyFor(model: string): string {
  return isFolder(model)
    ? 'Mend that folder, or empty embeddings.model for the default model, and run "memdesk embed --local".'
    : 'Run "memdesk embed --local" to download it.';
}

export function cannotRun(model: string, why: string): string {
  return `The built-in model cannot run: ${why.replace(/\.$/, '')}. ${remedyFor(model)}`;
}
