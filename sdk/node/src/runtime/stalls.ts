// Finds the code that holds up the server. Only another thread can look while it does.
import { url as debuggerUrl } from "node:inspector";
import { Worker } from "node:worker_threads";

export interface WatchdogData {
  /** The main thread adds one at each beat, or keeps it at 0 while it wants no watching. */
  readonly beats: Int32Array;
  readonly beatMilliseconds: number;
}

const beatMilliseconds = 50;

/** After each stall, `report` gets its length and the stack's frames at about a third of a second. */
export function watchForStalls(report: (milliseconds: number, frames: string) => void): void {
  const beats = new Int32Array(new SharedArrayBuffer(4));
  let lastBeat = performance.now();
  let longestGap = 0;

  setInterval(() => {
    const now = performance.now();
    if (now - lastBeat > 4 * beatMilliseconds) longestGap = now - lastBeat;
    lastBeat = now;
    // Standing at a breakpoint is no stall.
    Atomics.store(beats, 0, debuggerUrl() ? 0 : (beats[0] % 1e9) + 1);
  }, beatMilliseconds).unref();

  const workerData: WatchdogData = { beats, beatMilliseconds };
  const watchdog = new Worker(new URL("watchdog.js", import.meta.url), {
    workerData,
    execArgv: [],
  });
  watchdog.on("message", (frames: string) => {
    setTimeout(() => report(Math.round(longestGap), frames), beatMilliseconds).unref();
  });
  watchdog.unref();
}
