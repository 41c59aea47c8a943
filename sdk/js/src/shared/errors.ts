/** What `ambit_status_name` gives for each `ambit_status`. A test holds it to the C interface. */
export const statusNames = [
  "ok",
  "closed",
  "bad_schema",
  "bad_config",
  "unknown_class",
  "unknown_field",
  "unknown_entity",
  "wrong_type",
  "out_of_range",
  "bad_text",
  "not_owner",
  "server_only",
  "too_fast",
  "not_allowed",
  "full",
  "update_needed",
  "malformed",
  "timed_out",
  "kicked",
  "network",
  "untrusted",
  "rate_limited",
  "unknown_item",
  "unknown_match",
  "cooldown",
  "vetoed",
  "declined",
  "rejected",
  "unknown_id",
  "bad_argument",
  "unauthorized",
  "stopped",
  "moved",
] as const;

export type StatusName = Exclude<(typeof statusNames)[number], "ok">;

/** A status of the C interface, or one of the three ways in which a call ends unanswered. */
export type ErrorCode =
  StatusName | "AMBIT_RPC_TIMEOUT" | "AMBIT_SESSION_RESET" | "AMBIT_RESOURCE_STOPPED";

/** Every failure that Ambit reports: `code` is for programs, and `message` for people. */
export class AmbitError extends Error {
  override readonly name = "AmbitError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  /** From an `ambit_status`. A number that names no failure counts as `closed`. */
  static fromStatus(status: number, message: string): AmbitError {
    const name = statusNames[status] ?? "ok";
    return new AmbitError(name === "ok" ? "closed" : name, message);
  }
}

/** The message of whatever was thrown. */
export function messageOf(thrown: unknown): string {
  if (thrown instanceof Error) return thrown.message;
  return Object(thrown) === thrown ? Object.prototype.toString.call(thrown) : String(thrown);
}

/** Throws `wrong_type`, saying what `subject` should have been. */
export function wrongType(subject: string, expected: string, value: unknown): never {
  const actual = value === null ? "null" : typeof value;
  throw new AmbitError("wrong_type", `${subject} must be ${expected}, but its type is ${actual}`);
}

export function checkText(subject: string, value: unknown): asserts value is string {
  if (typeof value !== "string") wrongType(subject, "a string", value);
}

export function checkFunction(subject: string, value: unknown): void {
  if (typeof value !== "function") wrongType(subject, "a function", value);
}

/** Its stack, less a message of several lines: that may quote a player, and pass for frames. */
export function framesOf(thrown: unknown): string {
  if (!(thrown instanceof Error)) return "";
  const { stack = "", message } = thrown;
  return /[\n\r\u2028\u2029]/.test(message) ? stack.replace(message, "") : stack;
}

/** The arguments of `resourceError` after the error itself: where it was thrown, and the stack. */
export function locate(thrown: unknown): [file: string, line: number, stack: string] {
  const stack = (thrown instanceof Error && thrown.stack) || "";
  // V8 writes "at name (file:1:2)" or "at file:1:2", and other engines "name@file:1:2".
  const frame = /^(?:\s+at (?:async )?(?:[^(\n]*\()?|[^@\s]*@)(.+):(\d+):\d+\)?$/m.exec(
    framesOf(thrown),
  );
  return [frame?.[1] ?? "", Number(frame?.[2] ?? 0), stack];
}
