// usage: node scripts/manifests.js [--check]
// Package managers read their manifests straight from git, so those have to spell out what is
// decided elsewhere. This writes it into them: the version of CHANGELOG.md's first heading, and
// the SDKs' dependencies, which the root provides when npm installs it from git. With --check it
// only fails if one is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const read = (path) => readFileSync(path, "utf8");

function fail(message) {
  console.error(`scripts/manifests.js: ${message}`);
  process.exit(2);
}

const options = process.argv.slice(2).join(" ");
if (options !== "" && options !== "--check") fail("the only option is --check");
const heading = /^## (\S*)/m.exec(read("CHANGELOG.md"))?.[1] ?? "";
const version = /^\d+\.\d+\.\d+$/.test(heading)
  ? heading
  : fail('CHANGELOG.md must begin with a heading such as "## 1.2.3"');

const workspaces = ["sdk/js", "sdk/node"];
const provided = workspaces.flatMap((folder) => {
  const { name, dependencies } = JSON.parse(read(`${folder}/package.json`));
  return [[name, `file:${folder}`], ...Object.entries(dependencies)];
});

function updateNpm(folder, manifest) {
  manifest.version = version;
  if (folder === "") manifest.dependencies = Object.fromEntries(provided.sort());
  if (folder === "sdk/node") manifest.peerDependencies["@ambit/client"] = version;
}

const inJson = (change) => (text) => {
  const value = JSON.parse(text);
  change(value);
  return `${JSON.stringify(value, null, 2)}\n`;
};
const after = (start) => (text) =>
  start.test(text) ? text.replace(start, `$1"${version}"`) : fail(`no manifest matches ${start}`);

const updates = {
  "package.json": inJson((manifest) => updateNpm("", manifest)),
  "sdk/js/package.json": inJson((manifest) => updateNpm("sdk/js", manifest)),
  "sdk/node/package.json": inJson((manifest) => updateNpm("sdk/node", manifest)),
  "package-lock.json": inJson((lock) => {
    lock.version = version;
    for (const folder of ["", ...workspaces]) updateNpm(folder, lock.packages[folder]);
  }),
  "sdk/rust/Cargo.toml": after(/^(version = )".*"/m),
  "sdk/rust/Cargo.lock": after(/^(name = "ambit"\nversion = )".*"/m),
  "sdk/unity/package.json": after(/("version": )".*"/),
  "sdk/unreal/Ambit/Ambit.uplugin": after(/("VersionName": )".*"/),
};

for (const [path, update] of Object.entries(updates)) {
  const text = update(read(path));
  if (text === read(path)) continue;
  if (options === "--check") {
    console.error(`${path} is out of date; run: node scripts/manifests.js`);
    process.exitCode = 1;
  } else {
    writeFileSync(path, text);
  }
}
