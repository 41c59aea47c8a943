import { join } from "node:path";
import { globSync } from "tinyglobby";
import { SetupError } from "./errors.js";
import type { Manifest } from "./manifest.js";
import { isInside, realPath } from "./paths.js";

/** From each path in the resource that `client-files` matches to the file that is there. */
export type ClientFiles = ReadonlyMap<string, string>;

export function listClientFiles(resource: Manifest): ClientFiles {
  const { dir, file: manifest, main, clientMain, clientFiles } = resource;
  const files = new Map<string, string>();
  if (clientFiles.length === 0) return files;
  for (const path of globSync(clientFiles, { cwd: dir })) {
    const file = realPath(join(dir, path));
    if (!isInside(dir, file)) {
      throw new SetupError(
        `${manifest}: client-files: ${path} leads out of the folder, to ${file}`,
      );
    }
    if (file === main && main !== clientMain) {
      throw new SetupError(
        `${manifest}: client-files matches ${path}, so anyone could download the server's code`,
      );
    }
    // Its [config] may hold secrets, and no pattern is meant to give them away.
    if (file !== manifest) files.set(path, file);
  }
  return files;
}
