// What every `ambit` of one connection shares, and the succession of its sessions.
import { Emitter } from "../shared/emitter.js";
import { AmbitError, locate } from "../shared/errors.js";
import { PendingCalls, RpcHandlers } from "../shared/rpc.js";
import { Scope } from "../shared/scope.js";
import { Link } from "../transport/link.js";
import type { OpenTransport } from "../transport/transport.js";
import { describeClasses } from "../wasm/schema.js";
import { Changes } from "./changes.js";
import type { Entity } from "./entities.js";
import { EventQueue } from "./event-queue.js";
import { Intake } from "./intake.js";
import type { ConnectOptions } from "./options.js";
import { Play } from "./play.js";
import { Replica } from "./replica.js";
import { Resources } from "./resources.js";
import { Session, type SessionOwner } from "./session.js";
import { World, type WorldOwner } from "./world.js";

/** Events that may wait for a resource. */
const waitingEventsMax = 1 << 20;
/** How a session ends when it is the client that stopped answering. */
const dropped = ["timed_out", "network", "rate_limited"];
/** Before each try after a freeze. A machine that wakes takes a while to find its network. */
const retryWaits = [0, 1000, 2000, 4000, 8000];

export class Client implements SessionOwner, WorldOwner {
  readonly link = new Link();
  readonly queue = new EventQueue();
  readonly events = new Emitter();
  readonly serverEvents = new Emitter();
  readonly unreliableEvents = new Emitter();
  readonly rpcHandlers = new RpcHandlers();
  readonly calls = new PendingCalls();
  /** The scope of the `ambit` that `connect` gives. */
  readonly root = this.createScope("");
  readonly world: World;
  readonly changes: Changes;
  readonly play: Play;
  readonly hasInputs: boolean;
  readonly now: () => number;
  session!: Session;

  readonly #resources: Resources | null;
  #intake!: Intake;
  /** While a session is starting. */
  #joining: { done: Promise<void>; arrive(): void; fail(reason: AmbitError): void } | null = null;
  /** Lets the events of a session that has just started flow. */
  #release: (() => void) | null = null;
  #retry: ReturnType<typeof setTimeout> | undefined;

  /** With a `server`, it runs that server's resources. */
  constructor(
    private readonly descriptor: Uint8Array,
    private readonly open: OpenTransport,
    private readonly options: ConnectOptions,
    server: URL | null,
  ) {
    this.now = options.now ?? (() => performance.now());
    this.world = new World(describeClasses(descriptor), this);
    this.changes = new Changes(this.world);
    this.play = new Play(this.world);
    this.hasInputs = this.world.classes.some(({ inputs }) => inputs.length > 0);
    this.#resources = server && new Resources(this, server);
  }

  get connected(): boolean {
    return this.#intake.welcomed && !this.session.over;
  }

  createScope(name: string): Scope {
    return new Scope(name, (error) => {
      console.error("[%s]", name || "ambit", error);
      this.events.emit("resourceError", error, ...locate(error));
    });
  }

  // ---- Sessions ----

  /** Starts a session, unless one is starting. Any that is running ends first. */
  connect(): Promise<void> {
    if (this.#joining) return this.#joining.done;
    const replica = new Replica(this.descriptor, this.options);
    clearTimeout(this.#retry);
    this.session?.close(new AmbitError("closed", "the client is reconnecting"));
    this.session?.replica.destroy();
    this.world.beginSession(replica);
    this.changes.tellReplica();
    this.#intake = new Intake(this);
    const session = (this.session = new Session(replica, this));
    const done = this.#join(session);
    // The core starts out closed if it cannot send the payload.
    this.takeEvents();
    if (!session.over) void session.open(this.open);
    this.dispatch();
    return done;
  }

  disconnect(reason = new AmbitError("closed", "the client disconnected")): void {
    clearTimeout(this.#retry);
    this.session.close(reason);
    this.dispatch();
  }

  /** For a client that nobody will get. */
  stopResources(): void {
    this.#resources?.keepOnly([]);
  }

  /** `ambit.update`. */
  update(): void {
    this.#release?.();
    this.session.step();
  }

  playerArrived(player: Entity): void {
    this.world.player = player;
    this.#joining?.arrive();
  }

  /** The session's events wait until its player is there, and then for the resources. */
  #join(session: Session): Promise<void> {
    let arrive!: () => void;
    let fail!: (reason: AmbitError) => void;
    const arrived = new Promise<void>((...settle) => ([arrive, fail] = settle));
    // They start only when the events of earlier sessions, and any refresh in those, are done.
    const reached = new Promise<() => void>((resolve) =>
      this.queue.push(() => resolve(this.queue.pause())),
    );
    const start = async () => {
      // Awaited later, once it is this session's turn.
      arrived.catch(() => {});
      const resume = await reached;
      try {
        await arrived;
        await this.#resources?.refresh();
        // It may have ended meanwhile.
        if (session.reason) throw session.reason;
      } catch (error) {
        resume();
        throw error;
      }
      this.#joining = null;
      // A task later, so that the handlers which follow `await connect()` are in place.
      this.#release = resume;
      setTimeout(resume);
    };
    const done = start();
    this.#joining = { done, arrive, fail };
    return done;
  }

  #reconnectAfterFreeze(attempt: number): void {
    this.#retry = setTimeout(() => {
      const joined = this.connect();
      const { session } = this;
      joined.catch((error: AmbitError) => {
        if (this.session !== session || error.code === "closed") return;
        const again = dropped.includes(error.code) && attempt + 1 < retryWaits.length;
        if (again) this.#reconnectAfterFreeze(attempt + 1);
        else this.root.report(error);
      });
    }, retryWaits[attempt]);
  }

  // ---- For the session and the world ----

  takeEvents(): void {
    const { session } = this;
    this.#intake.takeAll();
    if (session.over) return;
    if (this.#intake.closed) session.end(session.replica.closeReason() as AmbitError);
    if (this.queue.size > waitingEventsMax) {
      session.end(new AmbitError("full", `${waitingEventsMax} events waited for a resource`));
    }
  }

  takeSteps(session: Session): boolean {
    return this.play.takeSteps(session);
  }

  dispatch(): void {
    this.queue.drain();
  }

  ended(reason: AmbitError, afterFreeze: boolean): void {
    const joining = this.#joining;
    this.#joining = null;
    joining?.fail(reason);
    if (this.#intake.welcomed) this.queue.push(() => this.events.emit("disconnect", reason));
    if (!joining && afterFreeze && dropped.includes(reason.code)) this.#reconnectAfterFreeze(0);
  }

  later(raise: () => void): void {
    this.queue.push(raise);
    queueMicrotask(() => this.dispatch());
  }

  advance(): void {
    this.session.advance();
  }

  raiseRemote(name: string, args: unknown[], reliable: boolean): void {
    if (name !== "ambit:resources") {
      (reliable ? this.serverEvents : this.unreliableEvents).emit(name, ...args);
    } else if (this.#resources) {
      const resume = this.queue.pause();
      void this.#resources.refresh().then(resume);
    }
  }
}
