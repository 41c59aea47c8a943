// Builds dist/: modules and types for Node and bundlers, and ambit.js, which a page imports as it is.
import { execFileSync } from "node:child_process";
import { copyFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { describeAbi } from "./abi.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

writeFileSync("src/wasm/abi.ts", describeAbi("../../include"));
execFileSync("tsc", { stdio: "inherit" });
await build({
  entryPoints: ["src/index.ts"],
  outfile: "dist/ambit.js",
  bundle: true,
  minify: true,
  sourcemap: true,
  format: "esm",
  target: "es2022",
  conditions: ["ambit-source", "module"],
});
copyFileSync("../../build/wasm/bin/ambit.wasm", "dist/ambit.wasm");
