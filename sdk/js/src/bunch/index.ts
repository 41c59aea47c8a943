// Bunches, with the names and shapes of Citadel's NetworkPeer helpers. See docs/bunches.md.
export {
  decodeDeltaBunch,
  decodeDeltaBunches,
  encodeDeltaBunch,
  encodeDeltaBunches,
  NetworkPeerAuthor,
  peekDeltaBunch,
} from "./bunches.js";
export { networkPeerSchemas, type NamedSchema } from "./class-schemas.js";
export {
  decodeDatagram,
  decodeFrames,
  decodeRepAck,
  decodeSchemaTable,
  encodeDatagram,
  encodeFrame,
  encodeRepAck,
  encodeSchemaTable,
  KIND_AUTH,
  KIND_AUTH_RESULT,
  KIND_OWN_OBJECT,
  KIND_REP_ACK,
  KIND_REP_DELTA,
  KIND_REP_SCHEMA,
} from "./frames.js";
export { GatewayClient, type GatewayOptions } from "./gateway.js";
export { NetworkPeerSession, type ApplyResult } from "./session.js";
export type * from "./types.js";
