// Loads a resource's server code. Node's own loader never forgets a module, so the resource's files
// become vm modules, which go when it stops. They keep their names and lines, for debuggers.
import { existsSync } from "node:fs";
import * as nodeModule from "node:module";
import { dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import v8 from "node:v8";
import vm from "node:vm";
import { CommonJs } from "./commonjs.js";
import { placed } from "./errors.js";
import {
  compileWith,
  isOwnFile,
  located,
  orTypeScript,
  readSource,
  type Environment,
} from "./sources.js";

/** One of the resource's ES modules. */
interface OwnModule {
  readonly file: string;
  readonly source: string;
  readonly module: vm.SourceTextModule;
  /** By specifier, in the order of the file. */
  readonly imports: Map<string, Unit>;
}

/** Anything else that can be imported. Its exports are known only once it has run. */
interface OtherModule {
  readonly load: () => Promise<vm.Module>;
}

type Unit = OwnModule | OtherModule;

const scopedNamesSpecifier = "ambit:scope";

/** Call it once, before any resource is loaded. */
export function prepareProcess(): void {
  // V8's cache of compiled code would keep every stopped resource alive, with all its variables.
  v8.setFlagsFromString("--no-compilation-cache");
  process.setSourceMapsEnabled(true);
  // Ambit's own frames can fill the usual ten, and leave none for the script that called it.
  Error.stackTraceLimit = Math.max(Error.stackTraceLimit, 20);

  // The first vm module raises a warning about a choice that is not the script author's.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  new vm.SyntheticModule([], () => {});
  process.emitWarning = emitWarning;
}

/** The modules of one run of a resource. */
export class Modules {
  readonly #environment: Environment;
  readonly #commonJs: CommonJs;
  readonly #units = new Map<string, Unit>();
  #linking: Promise<unknown> = Promise.resolve();

  constructor(environment: Environment) {
    const createRequire = (parent: string | URL) => this.#commonJs.createRequire(parent);
    const module = { ...nodeModule.default, createRequire };
    const provided = new Map(environment.provided).set("module", module).set("node:module", module);
    this.#environment = { ...environment, provided };
    this.#commonJs = new CommonJs(this.#environment, (...args) => this.#import(...args));
  }

  /** Runs a file and what it imports, to the end of their top-level code. */
  async run(file: string): Promise<void> {
    const url = pathToFileURL(file).href;
    await this.#import(url, url);
  }

  async #import(specifier: string, parentUrl: string): Promise<vm.Module> {
    const unit = this.#unitOf(specifier, parentUrl);
    if ("load" in unit) return unit.load();
    await this.#runImports(unit, new Set(), new Set());
    await this.#evaluate(unit);
    return unit.module;
  }

  /**
   * Linking needs the names that a package exports, so a package runs before that. To keep the
   * order of imports, the resource's modules run early too, each as soon as its own imports have.
   * Those in a cycle are left to the module that imports them.
   */
  async #runImports(unit: OwnModule, seen: Set<Unit>, done: Set<Unit>): Promise<void> {
    seen.add(unit);
    for (const imported of unit.imports.values()) {
      if (seen.has(imported)) continue;
      if ("load" in imported) {
        await imported.load();
      } else {
        await this.#runImports(imported, seen, done);
        if (![...imported.imports.values()].every((each) => done.has(each))) continue;
        await this.#evaluate(imported);
      }
      done.add(imported);
    }
  }

  async #evaluate(unit: OwnModule): Promise<void> {
    // One at a time, since Node refuses to link a module that another link has reached.
    const linked = this.#linking.then(() => this.#link(unit));
    this.#linking = linked.catch(() => {});
    await linked;
    await unit.module.evaluate();
  }

  async #link(unit: OwnModule): Promise<void> {
    if (unit.module.status !== "unlinked") return;
    try {
      await unit.module.link((specifier, parent) => {
        const imported = this.#unitOf(specifier, parent.identifier);
        return "load" in imported ? imported.load() : imported.module;
      });
    } catch (error) {
      const specifier = /^The requested module '(.*?)'/.exec((error as Error).message)?.[1];
      throw specifier === undefined ? error : atImport(error as Error, unit, specifier);
    }
  }

  #unitOf(specifier: string, parentUrl: string): Unit {
    const { dir, names, provided } = this.#environment;
    if (specifier === scopedNamesSpecifier) return this.#other(specifier, () => names);
    const own = provided.get(specifier);
    if (own) {
      const exports = () => (specifier === "ambit" ? { default: own } : withDefault(own));
      return this.#other(specifier, exports);
    }

    const url = import.meta.resolve(specifier, parentUrl);
    const file = url.startsWith("file:") ? orTypeScript(fileURLToPath(url)) : "";
    if (file && !existsSync(file)) {
      const error = new Error(`Cannot find module '${file}'`);
      throw Object.assign(error, { code: "ERR_MODULE_NOT_FOUND" });
    }
    if (!isOwnFile(dir, specifier, file)) {
      return this.#other(url, () =>
        file.endsWith(".json") ? import(url, { with: { type: "json" } }) : import(url),
      );
    }
    const ownUrl = pathToFileURL(file).href;
    const known = this.#units.get(ownUrl);
    if (known) return known;
    if (!this.#commonJs.accepts(file)) return this.#compile(file, ownUrl);
    return this.#other(ownUrl, () => withDefault(this.#commonJs.load(file)));
  }

  #other(key: string, run: () => object | Promise<object>): Unit {
    let loaded: Promise<vm.Module> | undefined;
    const unit = this.#units.get(key) ?? {
      load: () => (loaded ??= Promise.resolve().then(run).then(moduleOf)),
    };
    this.#units.set(key, unit);
    return unit;
  }

  #compile(file: string, url: string): OwnModule {
    const source = readSource(file);
    const unit: OwnModule = {
      file,
      source,
      module: this.#parse(file, url, source),
      imports: new Map(),
    };
    this.#units.set(url, unit);
    for (const specifier of unit.module.dependencySpecifiers) {
      try {
        unit.imports.set(specifier, this.#unitOf(specifier, url));
      } catch (error) {
        this.#units.delete(url);
        throw atImport(error as Error, unit, specifier);
      }
    }
    return unit;
  }

  #parse(file: string, url: string, source: string): vm.SourceTextModule {
    const options: vm.SourceTextModuleOptions = {
      identifier: url,
      importModuleDynamically: (specifier) => this.#import(specifier, url),
      initializeImportMeta(meta) {
        const resolve = (specifier: string) => import.meta.resolve(specifier, url);
        Object.assign(meta, { url, filename: file, dirname: dirname(file), resolve });
      },
    };
    try {
      return compileWith(Object.keys(this.#environment.names), (names) => {
        // An import takes effect wherever it stands, and at the end it moves no line.
        const scoped = `\nimport { ${names.join(", ")} } from "${scopedNamesSpecifier}";`;
        return new vm.SourceTextModule(source + scoped, options);
      });
    } catch (error) {
      throw located(error as Error, file, source);
    }
  }
}

/** How `module.exports` looks to an ES module. */
function withDefault(exports: unknown): object {
  return { ...(Object(exports) === exports && (exports as object)), default: exports };
}

async function moduleOf(exports: object): Promise<vm.Module> {
  const module = new vm.SyntheticModule(Object.keys(exports), () => {
    for (const [name, value] of Object.entries(exports)) module.setExport(name, value);
  });
  await module.link(() => module);
  await module.evaluate();
  return module;
}

function atImport(error: Error, { file, source }: OwnModule, specifier: string): Error {
  const quoted = [`"${specifier}"`, `'${specifier}'`];
  const index = source.split("\n").findIndex((line) => quoted.some((each) => line.includes(each)));
  return placed(error, file, Math.max(index, 0) + 1);
}
