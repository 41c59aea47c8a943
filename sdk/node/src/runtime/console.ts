import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

/** A terminal stops a background job that reads it, and every player would time out. */
function isBackgroundJob(): boolean {
  if (!process.stdin.isTTY) return false;
  const stat = readFileSync("/proc/self/stat", "utf8");
  const [, , group, , , foregroundGroup] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return foregroundGroup !== "-1" && foregroundGroup !== group;
}

/** Gives each line of standard input to `onLine`, except while the server runs in the background. */
export function readConsole(onLine: (line: string) => void): void {
  const lines = createInterface({ input: process.stdin }).on("line", onLine);
  const follow = () => (isBackgroundJob() ? lines.pause() : lines.resume());
  follow();
  process.on("SIGCONT", follow);
  lines.on("close", () => process.off("SIGCONT", follow));
}
