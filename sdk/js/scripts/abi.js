// Has Clang read the C headers as WebAssembly sees them, and spells what it finds in TypeScript, so
// that no offset, enumerator or signature is written twice.
import { execFileSync } from "node:child_process";

/** The types that are not an i32 to WebAssembly. A struct is passed by its address. */
const wide = /^(?:const )?(?:unsigned )?long long$/;

function clang(include, option) {
  const args = ["--target=wasm32-wasi", "-fsyntax-only", "-I", include, "-Xclang", option];
  return execFileSync("clang-19", [...args, "-x", "c", `${include}/ambit/ambit.h`], {
    encoding: "utf8",
    maxBuffer: 1 << 26,
  });
}

/** Each struct's members, with those of a nested one as `outer_inner`. */
function structs(layouts) {
  const found = layouts.matchAll(/^ +0 \| struct (ambit_\w+)\n([^]*?)^ +\| \[sizeof=(\d+)/gm);
  return [...found].map(([, name, members, size]) => {
    const path = [];
    const offsets = [...members.matchAll(/^ +(\d+) \| ( +).*?(\w+)$/gm)].map(
      ([, offset, indent, member]) => {
        path.splice(indent.length / 2 - 1, Infinity, member);
        return `  ${path.join("_")} = ${offset},\n`;
      },
    );
    return `export const enum ${name} {\n${offsets.join("")}  sizeof = ${size},\n}\n`;
  });
}

/** An enumerator without a value follows the one before it. */
function enumerators({ inner }) {
  const valueOf = (node) => node && (node.value ?? valueOf(node.inner?.[0]));
  let value = -1;
  return inner
    .filter(({ name }) => name?.startsWith("AMBIT_"))
    .map((node) => `  ${node.name} = ${(value = Number(valueOf(node) ?? value + 1))},\n`);
}

function signature({ name, type, inner = [] }, typedefs) {
  const resolve = (spelling) => typedefs.get(spelling) ?? spelling;
  const inScript = (spelling) => (wide.test(resolve(spelling)) ? "bigint" : "number");
  const parameters = inner
    .filter(({ kind }) => kind === "ParmVarDecl")
    .map((parameter) => `${parameter.name}_: ${inScript(parameter.type.qualType)}`);
  const result = type.qualType.split("(")[0].trim();
  if (resolve(result).startsWith("struct ")) parameters.unshift("result: number");
  const returns = /^(?:struct |void$)/.test(resolve(result)) ? "void" : inScript(result);
  return `  ${name}(${parameters.join(", ")}): ${returns};\n`;
}

/** The text of src/wasm/abi.ts. */
export function describeAbi(include) {
  const declarations = JSON.parse(clang(include, "-ast-dump=json")).inner;
  const all = (wanted) => declarations.filter(({ kind }) => kind === wanted);
  const typedefs = new Map(
    all("TypedefDecl").map(({ name, type }) => [name, type.desugaredQualType ?? type.qualType]),
  );
  const calls = all("FunctionDecl").filter(({ name }) => name.startsWith("ambit_"));
  return [
    "// Generated from the C headers by scripts/abi.js.\n/* eslint-disable */\n",
    `export const enum C {\n${all("EnumDecl").flatMap(enumerators).join("")}}\n`,
    ...structs(clang(include, "-fdump-record-layouts-complete")),
    `export interface Calls {\n${calls.map((call) => signature(call, typedefs)).join("")}}\n`,
  ].join("\n");
}
