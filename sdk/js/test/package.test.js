// What is built, and whether it agrees with the C interface.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { EntityType, fieldTypes, metaFamilies, statusNames } from "@ambit/client/shared";
import { C } from "../dist/wasm/abi.js";
import { core } from "../dist/wasm/core.js";
import { cStringAt } from "../dist/wasm/memory.js";

const built = (name) => readFileSync(new URL(`../dist/${name}`, import.meta.url));

test("the module is under 150 KB gzipped, and the script under 32", (t) => {
  const [script, module] = ["ambit.js", "ambit.wasm"].map((name) => gzipSync(built(name)).length);
  t.diagnostic(`gzipped: ${script} bytes of JavaScript and ${module} of WebAssembly`);
  assert.ok(module < 150_000);
  assert.ok(script < 32_000);
});

test("the module exports every call that the script makes", () => {
  const calls = built("ambit.js")
    .toString()
    .match(/(?<=\.)ambit_\w+/g);
  assert.deepEqual(
    calls.filter((name) => !(name in core)),
    [],
  );
});

test("the shared tables are in the C interface's order", () => {
  const nameOf = (status) => cStringAt(core.ambit_status_name(status));
  assert.deepEqual(
    statusNames.map((_, status) => nameOf(status)),
    statusNames,
  );
  assert.equal(nameOf(statusNames.length), "unknown");

  const shout = (name) => name.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toUpperCase();
  fieldTypes.forEach((type, i) =>
    assert.equal(C[`AMBIT_FIELD_${shout(type.replace("ernion", ""))}`], i),
  );
  metaFamilies.forEach((family, i) => assert.equal(C[`AMBIT_META_${shout(family || "plain")}`], i));
  for (const [name, type] of Object.entries(EntityType))
    assert.equal(C[`AMBIT_${shout(name)}`], type);
});
