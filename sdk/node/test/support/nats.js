// A real nats-server, and games that form a cluster on it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { repository, serve, temporaryDir, until } from "./serve.js";

/** Gives its port. It is killed when `t` ends. */
export async function startNats(t, ...options) {
  const args = ["--addr=127.0.0.1", "--port=-1", "--jetstream", ...options];
  let nats;
  t.after(async () => {
    nats.kill("SIGKILL");
    await once(nats, "close");
  });
  nats = spawn(`${repository}/build/nats/usr/sbin/nats-server`, [
    ...args,
    `--store_dir=${temporaryDir(t)}`,
  ]);
  let log = "";
  nats.stderr.setEncoding("utf8").on("data", (text) => (log += text));
  await until(
    () => log.includes("Server is ready"),
    () => log,
  );
  return Number(/connections on [\d.]+:(\d+)/.exec(log)[1]);
}

/** One server of examples/cluster, with a short lease. `files` are written over it. */
export function serveArenas(t, name, cluster, files = {}) {
  const settings = `name = "${name}"\nresources = ["arenas"]\n[cluster]\nlease = 4000\n${cluster}`;
  return serve(t, {
    from: `${repository}/examples/cluster`,
    files: { "server.toml": settings, ...files },
  });
}
