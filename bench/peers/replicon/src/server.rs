//! The server, with a messaging backend that is a pair of calls.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_replicon::{bytes::Bytes, prelude::*, shared::backend::channels::ClientChannel};

use crate::{
    interest,
    protocol::{Condition, Packet, Pose, new_app},
    replay::{Body, Replay},
};

const DATAGRAM_BYTES_MAX: usize = 1150;

pub struct Server {
    app: App,
    actors: Vec<Entity>,
    clients: Vec<Entity>,
    players: EntityHashMap<usize>,
    fields: QueryState<(&'static mut Pose, &'static mut Condition)>,
}

impl Server {
    pub fn new(replay: &Replay) -> Self {
        let mut app = new_app();
        let world = app.world_mut();
        world.resource_mut::<NextState<ServerState>>().set(ServerState::Running);
        // The actors come first, so that they have the shortest ids.
        let bundle = |body: &Body| (Replicated, body.pose(), body.condition(), body.identity());
        let actors: Vec<_> = world.spawn_batch(replay.bodies.iter().map(bundle)).collect();
        let clients: Vec<_> = (0..replay.players)
            .map(|_| world.spawn(ConnectedClient { max_size: DATAGRAM_BYTES_MAX }).id())
            .collect();
        let players = clients.iter().copied().zip(0..).collect();
        let fields = world.query();
        interest::install(&mut app, replay.range_cm, &clients, &actors);
        Self { app, actors, clients, players, fields }
    }

    /// All the server's work. `acks` is indexed by player.
    pub fn tick(&mut self, acks: Vec<Bytes>, changes: &[Body]) -> Result {
        let world = self.app.world_mut();
        let mut messages = world.resource_mut::<ServerMessages>();
        for (&client, ack) in self.clients.iter().zip(acks) {
            messages.insert_received(client, ClientChannel::MutationAcks, ack);
        }
        let mut fields = self.fields.query_mut(world);
        for body in changes {
            let (mut pose, mut condition) = fields.get_mut(self.actors[body.index])?;
            pose.set_if_neq(body.pose());
            condition.set_if_neq(body.condition());
        }
        self.app.update();
        Ok(())
    }

    /// What the last tick sent to each player.
    pub fn take_sent(&mut self) -> Vec<Vec<Packet>> {
        let mut sent = vec![Vec::new(); self.clients.len()];
        let mut messages = self.app.world_mut().resource_mut::<ServerMessages>();
        for (client, channel, bytes) in messages.drain_sent() {
            sent[self.players[&client]].push((channel, bytes));
        }
        sent
    }
}
