import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import vm from "node:vm";
import {
  compileWith,
  declaredKind,
  isOwnFile,
  located,
  orTypeScript,
  readJson,
  readSource,
  type Environment,
} from "./sources.js";

interface Module {
  exports: unknown;
  readonly id: string;
  readonly filename: string;
  readonly path: string;
  readonly require: NodeJS.Require;
  loaded: boolean;
}

/** Fills in a module's exports. */
type Body = (module: Module) => void;
type Import = (specifier: string, parentUrl: string) => Promise<vm.Module>;

/** The CommonJS and JSON files of one run of a resource. */
export class CommonJs {
  readonly #environment: Environment;
  readonly #import: Import;
  readonly #bodies = new Map<string, Body>();
  readonly #modules = new Map<string, Module>();

  /** `importModule` answers their `import()`. */
  constructor(environment: Environment, importModule: Import) {
    this.#environment = environment;
    this.#import = importModule;
  }

  /** Whether the file is of this kind, and not an ES module. */
  accepts(file: string): boolean {
    return this.#bodyOf(file) !== undefined;
  }

  /** Runs the file if it has not run, and gives its exports. */
  load(file: string): unknown {
    const known = this.#modules.get(file);
    if (known) return known.exports;
    const body = this.#bodyOf(file);
    if (!body) {
      throw located(new Error(`${file} is an ES module: import it`), file, readSource(file));
    }
    const module: Module = {
      exports: {},
      id: file,
      filename: file,
      path: dirname(file),
      require: this.createRequire(file),
      loaded: false,
    };
    this.#modules.set(file, module);
    try {
      body(module);
    } catch (error) {
      this.#modules.delete(file);
      throw error;
    }
    module.loaded = true;
    return module.exports;
  }

  /** As Node's, but what it gives of the resource's own files belongs to this run. */
  createRequire(parent: string | URL): NodeJS.Require {
    const { dir, provided } = this.#environment;
    const nodeRequire = createRequire(parent);
    const require = (specifier: string): unknown => {
      const own = provided.get(specifier);
      if (own) return own;
      const isRelative = typeof parent === "string" && specifier.startsWith(".");
      const path = isRelative ? resolve(dirname(parent), specifier) : specifier;
      const typed = orTypeScript(path);
      const file = nodeRequire.resolve(typed === path ? specifier : typed);
      return isOwnFile(dir, specifier, file) ? this.load(file) : nodeRequire(specifier);
    };
    return Object.assign(require, nodeRequire);
  }

  #bodyOf(file: string): Body | undefined {
    this.#environment.noteFile(file);
    const body = this.#bodies.get(file) ?? this.#compile(file);
    if (body) this.#bodies.set(file, body);
    return body;
  }

  #compile(file: string): Body | undefined {
    if (file.endsWith(".json")) return (module) => (module.exports = readJson(file));
    const kind = declaredKind(file);
    if (kind === "module") return undefined;
    const source = readSource(file);
    try {
      return compileWith(Object.keys(this.#environment.names), (names) =>
        this.#wrap(file, source, names),
      );
    } catch (error) {
      if (kind === "commonjs") throw located(error as Error, file, source);
      return undefined;
    }
  }

  #wrap(file: string, source: string, names: string[]): Body {
    const parameters = ["exports", "require", "module", "__filename", "__dirname", ...names];
    const body = vm.compileFunction(source, parameters, {
      filename: file,
      importModuleDynamically: (specifier) => this.#import(specifier, pathToFileURL(file).href),
    });
    const values = names.map((name) => this.#environment.names[name]);
    return (module) =>
      body.call(
        module.exports,
        module.exports,
        module.require,
        module,
        file,
        module.path,
        ...values,
      );
  }
}
