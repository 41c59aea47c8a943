// The core's events, from the buffer in which the addon hands a batch of them over.

/** An `ambit_server_event`. A member that its kind does not set is 0, empty or undefined. */
export type NativeEvent = ReturnType<typeof readEvent>;

const numbersPerEvent = 20;
const firstEnd = 15;

function readEvent(numbers: Float64Array, at: number, bytes: Buffer, start: number) {
  const ends = at + firstEnd;
  return {
    kind: numbers[at],
    classId: numbers[at + 1],
    player: numbers[at + 2],
    entity: numbers[at + 3],
    oldOwner: numbers[at + 4],
    match: numbers[at + 5],
    connection: numbers[at + 6],
    colshape: numbers[at + 7],
    call: numbers[at + 8],
    dimension: numbers[at + 9],
    oldDimension: numbers[at + 10],
    seat: numbers[at + 11],
    oldSeat: numbers[at + 12],
    meta: numbers[at + 13],
    status: numbers[at + 14],
    message: textIn(bytes, start, numbers[ends]),
    name: textIn(bytes, numbers[ends], numbers[ends + 1]),
    args: bytesIn(bytes, numbers[ends + 1], numbers[ends + 2]),
    value: bytesIn(bytes, numbers[ends + 2], numbers[ends + 3]),
    oldValue: bytesIn(bytes, numbers[ends + 3], numbers[ends + 4]),
  };
}

function textIn(bytes: Buffer, start: number, end: number): string {
  return end > start ? bytes.toString("utf8", start, end) : "";
}

function bytesIn(bytes: Buffer, start: number, end: number): Uint8Array | undefined {
  return end > start
    ? new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start)
    : undefined;
}

/** `take_events` in addon.cpp has the layout. */
export function readEvents(batch: ArrayBuffer): NativeEvent[] {
  const numbers = new Float64Array(batch, 0, batch.byteLength >>> 3);
  const end = 1 + numbers[0] * numbersPerEvent;
  const bytes = Buffer.from(batch, end * numbers.BYTES_PER_ELEMENT);
  const events: NativeEvent[] = [];
  for (let at = 1; at < end; at += numbersPerEvent)
    events.push(readEvent(numbers, at, bytes, at === 1 ? 0 : numbers[at - 1]));
  return events;
}
