//! A real client, and its comparison with the truth.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_replicon::{bytes::Bytes, prelude::*, shared::backend::channels::ServerChannel};

use crate::{
    protocol::{Condition, Identity, Packet, Pose, new_app},
    replay::{Body, Replay},
};

/// What a client answers to a tick: the index that follows each mutate message's byte of flags.
/// It spares running every client, and `check` holds it against the real ones' answers.
pub fn ack_of(packets: &[Packet]) -> Bytes {
    packets
        .iter()
        .filter(|(channel, _)| *channel == usize::from(ServerChannel::Mutations))
        .flat_map(|(_, bytes)| [bytes[1], bytes[2]])
        .collect()
}

/// Plays what was sent to `player` on each tick to a client, which must then hold just its view.
pub fn check(replay: &Replay, player: usize, stream: &[Vec<Packet>]) -> Result {
    let mut app = new_app();
    app.world_mut().resource_mut::<NextState<ClientState>>().set(ClientState::Connected);
    app.update();
    let mut truth = replay.bodies.clone();
    for (number, (tick, packets)) in replay.ticks.iter().zip(stream).enumerate() {
        for body in &tick.changes {
            truth[body.index] = *body;
        }
        if answer(&mut app, packets) != ack_of(packets) {
            return Err(format!("tick {number}: client {player} gave another ack").into());
        }
        let centre = truth[player].pose();
        let view = truth.iter().filter(|body| body.pose().is_within(replay.range_cm, centre));
        if !holds_exactly(app.world_mut(), view) {
            return Err(format!("tick {number}: client {player} has a wrong replica").into());
        }
    }
    Ok(())
}

fn answer(app: &mut App, packets: &[Packet]) -> Bytes {
    let mut messages = app.world_mut().resource_mut::<ClientMessages>();
    for (channel, bytes) in packets {
        messages.insert_received(*channel, bytes.clone());
    }
    app.update();
    let mut messages = app.world_mut().resource_mut::<ClientMessages>();
    messages.drain_sent().flat_map(|(_, bytes)| bytes).collect()
}

fn holds_exactly<'a>(world: &mut World, view: impl Iterator<Item = &'a Body>) -> bool {
    let remotes = world.query::<&Remote>().iter(world).count();
    let mut actors = world.query::<(&Pose, &Condition, &Identity)>();
    let held: HashMap<_, _> = actors.iter(world).map(|actor| (&actor.2.name, actor)).collect();
    let view: Vec<_> = view.collect();
    remotes == view.len()
        && view.iter().all(|body| {
            let identity = body.identity();
            held.get(&identity.name) == Some(&(&body.pose(), &body.condition(), &identity))
        })
}
