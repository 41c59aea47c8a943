import { realpathSync } from "node:fs";
import { relative, sep } from "node:path";

/** The path without links, or as it is if nothing is there. */
export function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

export function isInside(dir: string, file: string): boolean {
  return relative(dir, file).split(sep)[0] !== "..";
}

/** Whether the way from a resource's folder to the file leads through a `node_modules`. */
export function isInPackage(dir: string, file: string): boolean {
  return relative(dir, file).split(sep).includes("node_modules");
}
