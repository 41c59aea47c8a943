// The thread behind `watchForStalls`.
import { writeSync } from "node:fs";
import { Session, type Runtime } from "node:inspector";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import type { WatchdogData } from "./stalls.js";

const { beats, beatMilliseconds } = workerData as WatchdogData;
const missedBeforeLooking = 6;
const missedBeforeShouting = 100;

/** The inspector interrupts the main thread, so the error is made on top of whatever runs there. */
async function mainThreadFrames(): Promise<string> {
  const session = new Session();
  session.connectToMainThread();
  try {
    // Node 18 has no node:inspector/promises.
    const { result } = await new Promise<Runtime.EvaluateReturnType>((resolve, reject) =>
      session.post("Runtime.evaluate", { expression: "new Error().stack" }, (error, answer) =>
        error ? reject(error) : resolve(answer),
      ),
    );
    return String(result.value).split("\n").slice(2).join("\n");
  } finally {
    session.disconnect();
  }
}

// A request to the inspector does not keep the thread alive.
setInterval(() => {}, 2 ** 30);

for (let last = 0, missed = 0, frames = ""; ; await sleep(beatMilliseconds)) {
  const count = Atomics.load(beats, 0);
  missed = count === last && count !== 0 ? missed + 1 : 0;
  last = count;
  if (missed === missedBeforeLooking) {
    frames = await mainThreadFrames();
    parentPort?.postMessage(frames);
  } else if (missed === missedBeforeShouting) {
    // The loop may never end, and then the main thread can neither log it nor handle a signal.
    const remedy = `If it does not recover, end it with: kill -KILL ${process.pid}`;
    writeSync(2, `ambit: the server has stood still for 5 s\n${frames}\n${remedy}\n`);
  }
}
