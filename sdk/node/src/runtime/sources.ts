// The text of a resource's own server files, and what kind of module each is.
import { existsSync, readFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { transformSync } from "esbuild";
import { firstMessage, placed } from "./errors.js";
import { isInPackage } from "./paths.js";

/** The names that a resource's code sees as globals, with its own values. */
export type ScopedNames = Readonly<Record<string, unknown>>;

/** What loading needs to know of one run of a resource. */
export interface Environment {
  readonly dir: string;
  readonly names: ScopedNames;
  /** Modules that are this resource's own, by specifier, as `require` gives them. */
  readonly provided: ReadonlyMap<string, object>;
  /** Hears of each file of the resource before it is read. */
  noteFile(file: string): void;
}

export function isSourceFile(file: string): boolean {
  return /\.(?:[cm]?[jt]s|json)$/.test(file);
}

/** Own files are loaded again at each start. Node loads the rest, once for all resources. */
export function isOwnFile(dir: string, specifier: string, file: string): boolean {
  return /^(?:[./#]|file:)/.test(specifier) && isSourceFile(file) && !isInPackage(dir, file);
}

/** TypeScript imports "./a.ts" as "./a.js". */
export function orTypeScript(file: string): string {
  const typed = file.replace(/\.([cm]?)js$/, ".$1ts");
  return !existsSync(file) && existsSync(typed) ? typed : file;
}

/** JavaScript as it is, and TypeScript as JavaScript. */
export function readSource(file: string): string {
  const text = readFileSync(file, "utf8").replace(/^\uFEFF/, "");
  const code = extname(file).endsWith("ts") ? transform(file, text, "ts") : text;
  const mapComment = code.match(/^\/\/# sourceMappingURL=\S+/gm)?.at(-1);
  // Node maps stacks only through the source maps of modules that it loaded, and of evaluated text.
  if (mapComment) (0, eval)(`//# sourceURL=${pathToFileURL(file).href}\n${mapComment}`);
  return code;
}

/** What its name or its package says. Without either, the file's syntax decides. */
export function declaredKind(file: string): "module" | "commonjs" | undefined {
  if (/\.m[jt]s$/.test(file)) return "module";
  if (/\.(?:c[jt]s|json)$/.test(file)) return "commonjs";
  for (let dir = dirname(file); dir !== dirname(dir); dir = dirname(dir)) {
    const manifest = join(dir, "package.json");
    if (!existsSync(manifest)) continue;
    return (readJson(manifest) as { type?: string }).type === "module" ? "module" : undefined;
  }
}

export function readJson(file: string): unknown {
  const text = readSource(file);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw located(error as Error, file, text);
  }
}

/** Compiles a file with the scoped names, less those that it declares itself. */
export function compileWith<T>(names: string[], compile: (names: string[]) => T): T {
  try {
    return compile(names);
  } catch (error) {
    const taken = /^Identifier '(\w+)' has already been declared/.exec((error as Error).message);
    const rest = names.filter((name) => name !== taken?.[1]);
    if (rest.length === names.length) throw error;
    return compileWith(rest, compile);
  }
}

/** V8 does not say where a module's syntax is wrong, and esbuild does. */
export function located(error: Error, file: string, text: string): Error {
  try {
    transform(file, text, extname(file) === ".json" ? "json" : "js");
    return placed(error, file, 1);
  } catch (exact) {
    return exact as Error;
  }
}

function transform(file: string, text: string, loader: "js" | "ts" | "json"): string {
  try {
    return transformSync(text, {
      loader,
      target: `node${process.versions.node}`,
      sourcemap: "inline",
      sourcefile: pathToFileURL(file).href,
    }).code;
  } catch (thrown) {
    const message = firstMessage(thrown);
    if (!message?.location) throw thrown;
    const { line, column } = message.location;
    throw placed(new SyntaxError(message.text), file, line, column + 1);
  }
}
