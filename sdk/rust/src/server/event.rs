use crate::*;

from_c! {
    sys::ambit_reason => bool: |reason| reason.status != sys::AMBIT_OK;
}

c_events! {
    /// What has happened on a server. Events wait until they are taken, and the world does not: by
    /// then `player` or `entity` may be gone. Anything that a client sends may be forged.
    pub enum ServerEvent: ambit_server_event {
        /// With `connection_queue` on: `connection` waits to be accepted or declined. `payload`
        /// has the bytes of its [`ClientConfig::payload`].
        ConnectionRequest { connection: ConnectionId, payload(value): Data }
            = AMBIT_SERVER_EVENT_CONNECTION_REQUEST,
        /// `connection` was turned away or gave up, for `reason`.
        ConnectDenied { connection: ConnectionId, reason: Error }
            = AMBIT_SERVER_EVENT_CONNECT_DENIED,
        /// `player` was made for `connection`. If it `has_moved` from another server, it has
        /// brought its state.
        PlayerConnect { player: Entity, connection: ConnectionId, has_moved(reason): bool }
            = AMBIT_SERVER_EVENT_PLAYER_CONNECT,
        /// `player` has lost its connection, for `reason`, and is kept for a time.
        PlayerAway { player: Entity, reason: Error } = AMBIT_SERVER_EVENT_PLAYER_AWAY,
        /// `player` is back, on `connection`.
        PlayerResume { player: Entity, connection: ConnectionId }
            = AMBIT_SERVER_EVENT_PLAYER_RESUME,
        /// `player` is leaving, and this reliable event may or may not have arrived. After 1,024 of
        /// these, one with no name has the number of the `rest`.
        Undelivered { player: Entity, name: String, args: Vec<Data>, rest(value): Option<Data> }
            = AMBIT_SERVER_EVENT_UNDELIVERED,
        /// `player` has been destroyed, for `reason`.
        PlayerDisconnect { player: Entity, reason: Error } = AMBIT_SERVER_EVENT_PLAYER_DISCONNECT,

        /// `player` is now in another match.
        MatchChange { player: Entity, match_id(match_): MatchId } = AMBIT_SERVER_EVENT_MATCH_CHANGE,
        /// `player` has not got to a match on another server, for `reason`.
        MoveFailed { player: Entity, match_id(match_): MatchId, reason: Error }
            = AMBIT_SERVER_EVENT_MOVE_FAILED,
        /// This server now runs a match, which is empty. With `is_restart`, another has lost it.
        MatchStart {
            match_id(match_): MatchId, name: String, settings(value): Data, is_restart(reason): bool
        } = AMBIT_SERVER_EVENT_MATCH_START,
        /// It no longer does, for `reason`.
        MatchStop { match_id(match_): MatchId, name: String, reason: Error }
            = AMBIT_SERVER_EVENT_MATCH_STOP,
        /// The server whose name is in `server` called [`Server::emit_cluster`].
        ClusterEvent { server(value): Data, name: String, args: Vec<Data> }
            = AMBIT_SERVER_EVENT_CLUSTER_EVENT,
        /// `player` went from `old_dimension` to `dimension`.
        DimensionChange { player: Entity, dimension: i32, old_dimension: i32 }
            = AMBIT_SERVER_EVENT_DIMENSION_CHANGE,
        /// `entity` entered the stream of `player`.
        StreamIn { player: Entity, entity: Entity, class(class_id): ClassId }
            = AMBIT_SERVER_EVENT_STREAM_IN,
        /// `entity` left the stream of `player`.
        StreamOut { player: Entity, entity: Entity, class(class_id): ClassId }
            = AMBIT_SERVER_EVENT_STREAM_OUT,
        /// `entity` went from `old_owner` to `owner`.
        OwnerChange { entity: Entity, owner(player): Option<Entity>, old_owner: Option<Entity> }
            = AMBIT_SERVER_EVENT_OWNER_CHANGE,
        /// `occupant` took `seat` of `vehicle`.
        EnteredVehicle { occupant(player): Entity, vehicle(entity): Entity, seat: u32 }
            = AMBIT_SERVER_EVENT_ENTERED_VEHICLE,
        /// `occupant` left `seat` of `vehicle`.
        LeftVehicle { occupant(player): Entity, vehicle(entity): Entity, seat: u32 }
            = AMBIT_SERVER_EVENT_LEFT_VEHICLE,
        /// `occupant` went from `old_seat` to `seat` of `vehicle`.
        ChangedSeat { occupant(player): Entity, vehicle(entity): Entity, seat: u32, old_seat: u32 }
            = AMBIT_SERVER_EVENT_CHANGED_SEAT,
        /// `entity` entered `colshape`.
        ColshapeEnter { entity: Entity, colshape: ColshapeId } = AMBIT_SERVER_EVENT_COLSHAPE_ENTER,
        /// `entity` left `colshape`.
        ColshapeLeave { entity: Entity, colshape: ColshapeId } = AMBIT_SERVER_EVENT_COLSHAPE_LEAVE,

        /// `key` of `entity`, or a global one, went from `old_value` to `value`. `player` is the
        /// client that asked for it, if one did.
        MetaChange {
            entity: Option<Entity>, kind(meta): Meta, key(name): String,
            value: Option<Data>, old_value: Option<Data>, player: Option<Entity>
        } = AMBIT_SERVER_EVENT_META_CHANGE,
        /// `player` sent the event `name`.
        RemoteEvent { player: Entity, name: String, args: Vec<Data>, delivery: Delivery }
            = AMBIT_SERVER_EVENT_REMOTE_EVENT,
        /// `player` called `name`. Answer or reject the `call`.
        Call { player: Entity, call: CallId, name: String, args: Vec<Data> }
            = AMBIT_SERVER_EVENT_CALL,
        /// The server's `call` of `name` on `player` is over, with `result`.
        CallResult {
            player: Entity, call: CallId, name: String, result(value, reason): Result<Data>
        } = AMBIT_SERVER_EVENT_CALL_RESULT,
        /// An update to `entity` from `player` was refused, for `reason`.
        UpdateRefused { player: Entity, entity: Entity, reason: Error }
            = AMBIT_SERVER_EVENT_UPDATE_REFUSED,
        /// So was its event, call or write to the metadata key `name`.
        MessageRefused { player: Entity, name: String, reason: Error }
            = AMBIT_SERVER_EVENT_MESSAGE_REFUSED,
    }
}
