// The parts that both ends share.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import {
  AmbitError,
  Codec,
  createTimers,
  Emitter,
  locate,
  PendingCalls,
  Quaternion,
  RpcHandlers,
  Scope,
  Vector3,
} from "@ambit/client/shared";

function scopeWithLog() {
  const errors = [];
  return [new Scope("test", (error) => errors.push(error.message)), errors];
}

test("values travel, or throw at the sender", () => {
  const entity = { id: 2 ** 52 + 1 };
  const codec = new Codec({
    idOf: (value) => (value === entity ? entity.id : undefined),
    entityOf: (id) => (id === entity.id ? entity : null),
  });
  const bytes = Uint8Array.of(1, 2);
  const sent = [
    entity,
    new Vector3(1, 2, 3),
    { gone: undefined, bytes },
    undefined,
    -(2 ** 40),
    "é",
  ];
  const arrived = codec.decodeArgs(codec.encode(sent));
  assert.deepEqual(arrived, [entity, { x: 1, y: 2, z: 3 }, { bytes }, null, -(2 ** 40), "é"]);
  assert.equal(arrived[0], entity);

  const cycle = [];
  cycle.push(cycle);
  for (const value of [cycle, new Map(), new Date(), () => {}, Symbol(), 1n, new Float32Array(1)]) {
    assert.throws(() => codec.encode([value]), { code: "wrong_type" });
  }

  const odd = JSON.parse('[{"__proto__": {"__proto__": {"admin": true}}, "nine long": null}]');
  const [{ admin }] = codec.decodeArgs(codec.encode(odd));
  assert.equal(admin, undefined);
  assert.deepEqual(codec.decode(codec.encode([entity, odd, bytes])), [entity, odd, bytes]);
});

test("a failing handler stops no other, and handlers go with their scope", async () => {
  const [scope, errors] = scopeWithLog();
  const emitter = new Emitter();
  const heard = [];
  emitter.on(scope, "e", () => assert.fail("thrown"));
  emitter.once(scope, "e", async () => assert.fail("rejected"));
  emitter.on(scope, "e", (n) => heard.push(n));
  emitter.emit("e", 1);
  emitter.emit("e", 2);
  scope.dispose();
  emitter.emit("e", 3);
  await settle();
  assert.deepEqual(
    [heard, errors, emitter.has("e")],
    [[1, 2], ["thrown", "thrown", "rejected"], false],
  );
  assert.throws(() => emitter.on(scope, "e", () => {}), { code: "AMBIT_RESOURCE_STOPPED" });
});

test("each incoming call gets one reply", async () => {
  const [scope, errors] = scopeWithLog();
  const handlers = new RpcHandlers();
  const replies = [];
  const reply = {
    answer: (value) => replies.push(value),
    reject: (why) => replies.push(`no: ${why}`),
  };
  handlers.on(scope, "double", async (n) => 2 * n);
  handlers.on(scope, "refuse", () => new Error("refused"));
  handlers.on(scope, "throw", () => assert.fail("broken"));
  handlers.on(scope, "hang", () => new Promise(() => {}));
  assert.throws(() => handlers.on(scope, "hang", () => {}), { code: "not_allowed" });
  for (const name of ["refuse", "throw", "missing", "double", "hang"])
    handlers.dispatch(name, [2], reply);
  await settle();
  scope.dispose();
  assert.deepEqual(replies, [
    "no: refused",
    "no: broken",
    'no: the RPC "missing" has no handler',
    4,
    'no: the resource "test" has stopped',
  ]);
  assert.deepEqual(errors, ["broken"]);
});

test("a pending call fails with its scope", async () => {
  const [scope] = scopeWithLog();
  const call = new PendingCalls().start(scope, () => 1);
  scope.dispose();
  await assert.rejects(call, { code: "AMBIT_RESOURCE_STOPPED" });
});

test("any clear cancels any timer, and so does the scope's end", (t) => {
  t.mock.timers.enable({ apis: ["setInterval", "setTimeout"] });
  const [scope] = scopeWithLog();
  const timers = createTimers(scope);
  const fired = [];
  timers.clearEveryTick(timers.setTimeout(() => fired.push("cleared"), 1));
  timers.setInterval(() => fired.push("interval"), 10);
  timers.setTimeout(() => fired.push("timeout"), 15);
  t.mock.timers.tick(10);
  t.mock.timers.tick(10);
  scope.dispose();
  t.mock.timers.tick(100);
  assert.deepEqual(fired, ["interval", "timeout", "interval"]);
});

test("an error is located where it was made", () => {
  const [file, line] = locate(new AmbitError("closed", "at a@b:1:2"));
  assert.equal(file, import.meta.url);
  assert.ok(line > 50);
  assert.deepEqual(locate("text"), ["", 0, ""]);
});

test("quaternions compose and turn vectors", () => {
  const quarter = Quaternion.fromYaw(Math.PI / 2);
  const roll = Quaternion.fromAxisAngle({ x: 2, y: 0, z: 0 }, Math.PI / 2);
  assert.ok(
    roll.mul(quarter).rotate({ x: 1, y: 0, z: 0 }).distanceTo({ x: 0, y: 0, z: 1 }) < 1e-12,
  );
  assert.ok(Math.abs(quarter.mul(Quaternion.fromYaw(-2)).yaw - (Math.PI / 2 - 2)) < 1e-12);
});
