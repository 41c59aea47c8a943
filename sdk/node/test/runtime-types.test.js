// The output of `ambit schema gen --lang ts`, in the project that `ambit new` writes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "@ambit/client";
import { transform } from "esbuild";
import ts from "typescript";
import { program, repository, run, serve, temporaryDir, writeFiles } from "./support/serve.js";

const awkward = `${repository}/tests/commands/awkward_schema.toml`;

test("generated types take right code and refuse wrong code, on both ends", async (t) => {
  const dir = temporaryDir(t);
  await run(program, ["new", dir]);
  await run(program, ["schema", "gen", "--lang", "ts", awkward, "-o", `${dir}/schema.ts`]);
  const lines = [
    'import imported from "ambit";',
    'import type { Ambit, Step } from "@ambit/client";',
    "declare const page: Ambit;",
    "const [player] = imported.Player.all;",
    'player.stance = "2 knees";',
    'player.bag.add({ kind: "sword", "count\\\\": 1 });',
    "player.friends.add(player);",
    'ambit.create("class")["体力"] = ambit.create("class")[\'*/ #error "no" \\\\\'];',
    "ambit.restartResource(page.Player.local.name);",
    "const walk = ({ state, input }: Step) => (state.yaw += input['lean to'].add(state.pos).x);",
    "for (const end of [page, ambit]) end.onStep(walk);",
    "page.onStep(({ state }) => (state.tilt = { x: 0, y: 0, z: 0, w: 1 }));",
    "ambit.onStep((step) => step.seen(step.player, 'pos').x + step.player.health);",
    "page.setInput({ stance: 'up', 'lean to': { x: 1, y: 0, z: 0 } });",
    "page.setInput({ stance: 'standing' }); // wrong",
    "page.setInput({ jump: true }); // wrong",
    "page.onStep((step) => step.seenInRange); // wrong",
    "ambit.onStep(({ state }) => (state.health = 1)); // wrong",
    "ambit.onStep(({ input }) => (input.switch = true)); // wrong",
    'player.stance = "flying"; // wrong',
    'player.health = "full"; // wrong',
    'player.bag.add({ kind: "sword" }); // wrong',
    'ambit.create("tram"); // wrong',
    "page.Player.local.alive = 1; // wrong",
  ];
  writeFiles(dir, { "resources/game/use.ts": lines.join("\n") });

  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: assert.fail };
  const { fileNames, options } = ts.getParsedCommandLineOfConfigFile(
    `${dir}/jsconfig.json`,
    {},
    host,
  );
  // The template's own scripts are for another schema.
  const roots = fileNames.filter((name) => name.endsWith(".ts"));
  const complaints = ts.getPreEmitDiagnostics(ts.createProgram(roots, options));
  assert.deepEqual(
    complaints.map(
      ({ file, start }) => file.text.split("\n")[file.getLineAndCharacterOfPosition(start).line],
    ),
    lines.filter((line) => line.endsWith("// wrong")),
  );
});

test("the generated descriptor is the server's, and another's is refused", async (t) => {
  const server = await serve(t);
  async function descriptorOf(file) {
    const { stdout } = await run(program, ["schema", "gen", "--lang", "ts", file]);
    const { code } = await transform(stdout, { loader: "ts" });
    return (await import(`data:text/javascript,${encodeURIComponent(code)}`)).descriptor;
  }
  const client = await connect(server.url, {
    schema: await descriptorOf(`${server.dir}/schema.toml`),
  });
  client.disconnect();
  const other = connect(server.url, { schema: await descriptorOf(awkward) });
  await assert.rejects(other, { code: "update_needed" });
});
