//! usage: replicon-bench REPLAY_FILE
//! Times bevy_replicon's server on the clean network, checks replicas, and prints JSON.

mod interest;
mod protocol;
mod replay;
mod replica;
mod server;

use std::{collections::VecDeque, env, path::Path};

use bevy::prelude::*;
use cpu_time::ProcessTime;

use crate::{replay::Replay, server::Server};

/// The ack of tick t is taken in just before tick t + 4, as Ambit's is.
const ACK_DELAY: usize = 3;

fn main() -> Result {
    let path = env::args_os().nth(1).ok_or("usage: replicon-bench REPLAY_FILE")?;
    let replay = Replay::read(Path::new(&path))?;
    let mut server = Server::new(&replay);
    let mut acks = VecDeque::from(vec![Vec::new(); ACK_DELAY + 1]);
    let mut streams = vec![Vec::new(); replay.checked.len()];
    let mut times = Vec::new();
    let mut bytes = 0;
    for tick in &replay.ticks {
        let start = ProcessTime::now();
        server.tick(acks.pop_front().unwrap_or_default(), &tick.changes)?;
        let time = start.elapsed();
        let sent = server.take_sent();
        if tick.measuring {
            times.push(time);
            bytes += sent.iter().flatten().map(|(_, packet)| packet.len()).sum::<usize>();
        }
        acks.push_back(sent.iter().map(|packets| replica::ack_of(packets)).collect());
        for (stream, &player) in streams.iter_mut().zip(&replay.checked) {
            stream.push(sent[player].clone());
        }
    }
    for (stream, &player) in streams.iter().zip(&replay.checked) {
        replica::check(&replay, player, stream)?;
    }
    times.sort();
    println!(
        r#"{{"tick_ms_median": {}, "bytes_per_client_tick": {}}}"#,
        times[times.len() / 2].as_secs_f64() * 1000.0,
        bytes as f64 / (times.len() * replay.players) as f64
    );
    Ok(())
}
