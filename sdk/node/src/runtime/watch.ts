// `ambit serve --watch`.
import { once } from "node:events";
import { watch, type FSWatcher } from "chokidar";
import { messageOf } from "@ambit/client/shared";
import type { NetworkServer } from "../server/index.js";
import { isInPackage, isInside, realPath } from "./paths.js";
import type { Resource } from "./resource.js";
import type { Resources } from "./resources.js";
import { isSourceFile } from "./sources.js";

/** One save is often several writes, or a removal and a rename. */
const quietMilliseconds = 100;

/**
 * Restarts a resource when a file that it has loaded changes. Other files do not count, so a
 * resource may keep its data in its folder.
 */
export class Watcher {
  readonly #server: NetworkServer;
  readonly #files: FSWatcher;
  /** Each path that has changed, and whether it came or went. */
  readonly #changes = new Map<string, boolean>();
  #timer?: NodeJS.Timeout;

  constructor(server: NetworkServer) {
    this.#server = server;
    const root = server.settings.resourcesDir;
    this.#files = watch(root, { ignoreInitial: true, ignored: (path) => isInPackage(root, path) });
    this.#files.on("error", (error) => this.#warn(error));
  }

  /** Resolves once no change can be missed. */
  async start(resources: Resources): Promise<void> {
    this.#files.on("all", (event, path) => {
      const file = realPath(path);
      this.#changes.set(file, this.#changes.get(file) || event !== "change");
      if (!this.#timer || isSourceFile(file)) {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#apply(resources), quietMilliseconds);
      }
    });
    await once(this.#files, "ready");
  }

  /** For a file that may lie outside the resources' folder. */
  add(file: string): void {
    if (!isInside(realPath(this.#server.settings.resourcesDir), file)) this.#files.add(file);
  }

  close(): Promise<void> {
    clearTimeout(this.#timer);
    return this.#files.close();
  }

  #apply(resources: Resources): void {
    const changes = [...this.#changes];
    this.#changes.clear();
    this.#timer = undefined;
    for (const resource of resources.wanted) {
      const { name, dir, files, scope } = resource;
      const cameOrWent = changes.filter(([file, moved]) => moved && isInside(dir, file));
      // One that has failed may have lacked just the file that has come.
      const [changed] =
        changes.find(([file]) => files.has(file)) ??
        cameOrWent.find(([file]) => !scope && isSourceFile(file)) ??
        [];
      if (changed !== undefined) {
        this.#server.log("info", "", `${changed} has changed`);
        resource.interrupt("its files have changed");
        void resources.restart(name);
      } else if (cameOrWent.length > 0) {
        this.#refresh(resource);
      }
    }
  }

  #refresh(resource: Resource): void {
    try {
      resource.refreshClientFiles();
    } catch (error) {
      this.#warn(error);
    }
  }

  #warn(error: unknown): void {
    this.#server.log("warning", "", `--watch: ${messageOf(error)}`);
  }
}
