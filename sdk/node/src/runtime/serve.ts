// `ambit serve`, for a server that has resources.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { framesOf, messageOf } from "@ambit/client/shared";
import { openServer, type NetworkServer, type ServerAmbit } from "../server/index.js";
import { readConsole } from "./console.js";
import { createLog } from "./log.js";
import { prepareProcess } from "./modules.js";
import { Resources } from "./resources.js";
import { Site } from "./site.js";
import { watchForStalls } from "./stalls.js";
import { Watcher } from "./watch.js";

/** How long work that no handler has returned, such as a write to a file, may delay the exit. */
const lingerMilliseconds = 1000;

/** A player that leaves for any other reason was dropped, which the log shows without --verbose. */
const ordinaryEnds = new Set(["closed", "stopped", "kicked", "moved"]);

/** Strangers cause these warnings, and must not be able to fill the disk. */
const warningsPerPeriod = 20;
const warningPeriodMilliseconds = 5000;

export async function serve(args: string[]): Promise<void> {
  const { values: options, positionals } = parseArgs({
    args,
    options: { watch: { type: "boolean" }, verbose: { type: "boolean" } },
    allowPositionals: true,
  });
  const [dir = "."] = positionals;
  prepareProcess();
  const server = openServer(dir, { log: createLog(options.verbose ?? false) });
  const { port, httpPort, address, httpAddress, pin, url, inspectorUrl } = server.addresses;
  const say = (line: string) => server.log("info", "", line);
  writeFileSync(join(dir, ".ambit", "server.port"), `${port}\n`);
  writeFileSync(join(dir, ".ambit", "http.port"), `${httpPort}\n`);

  const scope = server.createScope("");
  const ambit = server.createAmbit(scope);
  logPlayers(server, ambit);
  const watcher = options.watch ? new Watcher(server) : undefined;
  const site = new Site(server, (event) => ambit.emitAllClients(event));
  const resources = new Resources(server, site, (file) => watcher?.add(file));
  const report = (error: unknown) => server.reportError(error, resources.scopeIn(framesOf(error)));
  process.on("uncaughtException", report).on("unhandledRejection", report);

  let isStopping = false;
  async function shutDown(): Promise<void> {
    if (isStopping) process.exit(1);
    isStopping = true;
    say(`shutting down with ${ambit.Player.count} players`);
    const deadline = performance.now() + server.settings.shutdownTimeout;
    process.stdin.destroy();
    server.stop("the server is shutting down");
    await watcher?.close();
    await resources.close(deadline);
    scope.dispose();
    server.close();
    if (server.abandonedHandlers > 0) process.exitCode = 1;
    setTimeout(() => process.exit(), lingerMilliseconds).unref();
  }
  process.on("SIGINT", shutDown).on("SIGTERM", shutDown);

  await watcher?.start(resources);
  // Nobody is admitted until the scripts that may want to turn them away are there.
  for (const name of server.settings.resources) await resources.start(name);
  if (isStopping) return;
  server.start();
  server.emit("serverStarted");
  reportStalls(server, resources);
  readCommands(server, resources);
  say(`listening on ${address}`);
  say(`pin ${pin}`);
  if (server.settings.hasGateway) say(`gateway on ws://${httpAddress}/`);
  if (inspectorUrl) say(`inspector on ${inspectorUrl}`);
  say(`game on ${url}`);
}

function logPlayers(server: NetworkServer, ambit: ServerAmbit): void {
  const debug = (line: string) => server.log("debug", "", line);
  let warnings = 0;
  const warn = (line: string) => {
    if (++warnings <= warningsPerPeriod) server.log("warning", "", line);
  };
  setInterval(() => {
    const rest = warnings - warningsPerPeriod;
    if (rest > 0) server.log("warning", "", `${rest} more clients were turned away or dropped`);
    warnings = 0;
  }, warningPeriodMilliseconds).unref();
  ambit.on("playerConnectDenied", (reason, code) =>
    warn(`turned a client away: ${code}: ${JSON.stringify(reason)}`),
  );
  ambit.on("playerConnect", (player) => debug(`player ${player.id} joined`));
  ambit.on("playerAway", (player, reason) =>
    debug(`player ${player.id} is away: ${JSON.stringify(reason)}`),
  );
  ambit.on("playerResume", (player) => debug(`player ${player.id} is back`));
  ambit.on("playerDisconnect", (player, reason, code) => {
    const line = `player ${player.id} left: ${code}: ${JSON.stringify(reason)}`;
    (ordinaryEnds.has(code) ? debug : warn)(line);
  });
}

function reportStalls(server: NetworkServer, resources: Resources): void {
  watchForStalls((milliseconds, frames) => {
    const error = new Error(`the server stood still for ${milliseconds} ms`);
    error.stack = `${String(error)}\n${frames}`;
    const scope = resources.scopeIn(frames);
    // With no script on the stack, the machine may only have been busy or asleep.
    if (scope) server.reportError(error, scope);
    else server.log("warning", "", `${error.message}\n${frames}`.trimEnd());
  });
}

function readCommands(server: NetworkServer, resources: Resources): void {
  readConsole((line) => {
    const [command, ...args] = line.trim().split(/\s+/);
    if (command === "") return;
    server.emit("consoleCommand", command, ...args);
    if (command !== "start" && command !== "stop" && command !== "restart") return;
    try {
      void resources[command](args.join(" "));
    } catch (error) {
      server.log("error", "", `${command} NAME: ${messageOf(error)}`);
    }
  });
}
