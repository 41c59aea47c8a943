// The log on standard output, in the form that a server without resources prints.
import type { LogLevel } from "../server/index.js";

const colours: Record<LogLevel, number> = { debug: 36, info: 32, warning: 33, error: 31 };

export function createLog(verbose: boolean) {
  const coloured = process.stdout.isTTY && process.stdout.hasColors();
  // A reader that has gone must not cause errors, which would be logged in turn.
  process.stdout.on("error", () => {});

  return (level: LogLevel, source: string, line: string): void => {
    if (level === "debug" && !verbose) return;
    const now = new Date();
    const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
    const time = local.toISOString().slice(0, 19).replace("T", " ");
    const label = coloured ? `\x1b[${colours[level]}m${level}\x1b[m` : level;
    process.stdout.write(`${time} ${label} ${source && `[${source}] `}${line}\n`);
  };
}
