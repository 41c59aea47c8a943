import type { Message } from "esbuild";

/** A mistake in how a resource is set up. Its message says where, and its stack is of no use. */
export class SetupError extends Error {}

const placedErrors = new WeakSet<Error>();

/** Makes an error that was found in a file read like one thrown there. The first place stays. */
export function placed<E extends Error>(error: E, file: string, line: number, column = 1): E {
  if (placedErrors.has(error)) return error;
  placedErrors.add(error);
  error.stack = `${error.name}: ${error.message}\n    at ${file}:${line}:${column}`;
  return error;
}

/** The first complaint in what esbuild threw, if it has one. */
export function firstMessage(thrown: unknown): Message | undefined {
  return (thrown as { errors?: Message[] }).errors?.[0];
}
