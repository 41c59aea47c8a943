// What `ambit serve` has Node run. An old Node must get as far as the message, so this file imports
// nothing first and uses no new syntax.
const [major, minor] = process.versions.node.split(".").map(Number);

if (!(major > 20 || (major === 20 && minor >= 10) || (major === 18 && minor >= 20))) {
  console.error(
    `ambit: resources need Node.js 18.20, or 20.10 or later, but ${process.execPath} is ` +
      `${process.versions.node}. Install a newer one, or set AMBIT_NODE to its path`,
  );
  process.exit(1);
}

import("./runtime/serve.js")
  .then(({ serve }) => serve(process.argv.slice(2)))
  .catch((error: Error) => {
    console.error(`ambit: ${error.message}`);
    process.exit(1);
  });
