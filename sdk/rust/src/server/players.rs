//! Admitting players, and talking to them.

use std::time::Duration;

use crate::data::pack_list;
use crate::ffi::Certain;
use crate::{CallId, ConnectionId, Data, Delivery, Entity, Result, Server};

c_struct! {
    /// Totals since the server was made, or since one player connected.
    #[derive(Copy)]
    #[non_exhaustive]
    pub struct Traffic: ambit_traffic {
        /// Payload, on both channels.
        bytes_sent: u64,
        /// Lost ones included.
        datagrams_sent: u64,
        /// Those that were never acknowledged.
        datagrams_lost: u64,
        /// Keyframes, deltas and stream-out notices.
        records_sent: u64,
        /// One for each tick that a record waited for budget.
        records_deferred: u64,
        /// A client's changes to one entity that were applied.
        updates_accepted: u64,
        /// Those that were refused.
        updates_refused: u64,
        /// Those sent before a hand-over, a teleport or a correction.
        updates_stale: u64,
        /// Players' ticks that had an input in time.
        inputs_taken: u64,
        /// Those that had none.
        inputs_missing: u64,
        /// Of one player: the smoothed time from a frame to its acknowledgement.
        round_trip: Duration,
    }
}

/// # Players
impl Server {
    /// Ends a [`ConnectionRequest`](crate::ServerEvent::ConnectionRequest) with a new player.
    pub fn accept(&mut self, connection: ConnectionId) -> Result<Entity> {
        fetch!(ambit_server_accept(self.raw(), connection))
    }

    /// Ends one by turning the client away.
    pub fn decline(&mut self, connection: ConnectionId, reason: &str) -> Result<()> {
        call!(ambit_server_decline(self.raw(), connection, reason))
    }

    /// The claims of a player's verified token, as a map; null for a guest.
    pub fn claims(&self, player: Entity) -> Result<Data> {
        fetch!(ambit_server_claims(self.raw(), player))
    }

    /// The same for a connection that waits to be accepted.
    pub fn request_claims(&self, connection: ConnectionId) -> Result<Data> {
        fetch!(ambit_server_request_claims(self.raw(), connection))
    }

    /// In no set order, those away included.
    pub fn players(&self) -> Vec<Entity> {
        fetch!(ambit_server_players(self.raw())).certain()
    }

    /// Whether the player is being kept for a client that has lost its connection.
    pub fn is_away(&self, player: Entity) -> bool {
        fetch!(ambit_server_is_away(self.raw(), player)).unwrap_or(false)
    }

    /// `None` before the handshake and after the end.
    pub fn player_of(&self, connection: ConnectionId) -> Option<Entity> {
        fetch!(ambit_server_player_of(self.raw(), connection)).unwrap_or(None)
    }

    /// `None` for anything but a player that is not away.
    pub fn connection_of(&self, player: Entity) -> Option<ConnectionId> {
        fetch!(ambit_server_connection_of(self.raw(), player)).unwrap_or(None)
    }

    /// Removes a player. Events that have not left yet are lost, so put the last word in `reason`.
    pub fn kick(&mut self, player: Entity, reason: &str) -> Result<()> {
        call!(ambit_server_kick(self.raw(), player, reason))
    }

    /// Replaces `client_bytes_per_second` for one client.
    pub fn set_budget(&mut self, player: Entity, bytes_per_second: u32) -> Result<()> {
        call!(ambit_server_set_budget(self.raw(), player, bytes_per_second))
    }

    /// Of one player, or with `None` of the whole server.
    pub fn traffic(&self, player: Option<Entity>) -> Result<Traffic> {
        fetch!(ambit_server_traffic(self.raw(), player))
    }
}

/// # Events and calls
///
/// They leave with the next tick.
impl Server {
    /// Sends one player an event.
    pub fn emit(
        &mut self,
        player: Entity,
        name: &str,
        args: &[Data],
        delivery: Delivery,
    ) -> Result<()> {
        let args = pack_list(args)?;
        call!(ambit_server_emit(self.raw(), player, name, args, delivery))
    }

    /// Sends it to several, and skips those that have left.
    pub fn emit_to(
        &mut self,
        players: &[Entity],
        name: &str,
        args: &[Data],
        delivery: Delivery,
    ) -> Result<()> {
        let args = pack_list(args)?;
        call!(ambit_server_emit_to(self.raw(), players, name, args, delivery))
    }

    /// Sends it to all, in every match.
    pub fn emit_all(&mut self, name: &str, args: &[Data], delivery: Delivery) -> Result<()> {
        let args = pack_list(args)?;
        call!(ambit_server_emit_all(self.raw(), name, args, delivery))
    }

    /// Sends it to every server of the cluster, this one included, and to no client.
    pub fn emit_cluster(&mut self, name: &str, args: &[Data]) -> Result<()> {
        let args = pack_list(args)?;
        call!(ambit_server_emit_cluster(self.raw(), name, args))
    }

    /// Sends it to those that stream `entity`.
    pub fn emit_streaming(
        &mut self,
        entity: Entity,
        name: &str,
        args: &[Data],
        delivery: Delivery,
    ) -> Result<()> {
        let args = pack_list(args)?;
        call!(ambit_server_emit_streaming(self.raw(), entity, name, args, delivery))
    }

    /// Calls a client. Exactly one [`CallResult`](crate::ServerEvent::CallResult) follows, within
    /// 10 s.
    pub fn call(&mut self, player: Entity, name: &str, args: &[Data]) -> Result<CallId> {
        self.call_within(player, name, args, Duration::ZERO)
    }

    /// The same with a time-out of up to 10 minutes. Zero is the usual one.
    pub fn call_within(
        &mut self,
        player: Entity,
        name: &str,
        args: &[Data],
        timeout: Duration,
    ) -> Result<CallId> {
        let args = pack_list(args)?;
        fetch!(ambit_server_call(self.raw(), player, name, args, timeout))
    }
}
