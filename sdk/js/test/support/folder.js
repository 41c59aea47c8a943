import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A server's folder, with free ports. Gives its path and the function that removes it. */
export function makeFolder(schema, settings = "") {
  const dir = mkdtempSync(join(tmpdir(), "ambit-js-"));
  writeFileSync(join(dir, "schema.toml"), schema);
  writeFileSync(join(dir, "server.toml"), `port = 0\ntickRate = 60\n${settings}`);
  return [dir, () => rmSync(dir, { recursive: true })];
}
