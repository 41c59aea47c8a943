// Include this file in a project, and editors know the `ambit` of a resource's server code.

declare const ambit: import("./dist/runtime/api.js").ResourceAmbit;

declare module "ambit" {
  export default ambit;
}
