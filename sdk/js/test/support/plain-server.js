import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { makeFolder } from "./folder.js";
import { until } from "./waiting.js";

const checkout = fileURLToPath(new URL("../../../..", import.meta.url));
const command = resolve(checkout, process.env.AMBIT_BUILD ?? "build/release", "bin/ambit");

const schema = `
[class.player]
base = "player"

[class.car]
base = "vehicle"
seats = 2
`;

/** Runs `ambit serve`, with one car at the spawn point, until the test ends. */
export async function serve(t, settings = "") {
  const [dir, remove] = makeFolder(schema, `spawnSpread = 1\n${settings}`);
  const child = spawn(command, ["serve", dir, "--vehicles", "1"], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  const exited = once(child, "exit");
  const stop = () => (child.kill(), exited);
  t.after(() => stop().then(remove));
  const portFile = join(dir, ".ambit/http.port");
  const port = await until(() => existsSync(portFile) && Number(readFileSync(portFile, "utf8")));
  return { url: `http://127.0.0.1:${port}`, stop };
}
