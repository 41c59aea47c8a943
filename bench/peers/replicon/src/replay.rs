//! The input that `ambit-bench` wrote; see bench/replay_file.hpp.

use std::{fs, path::Path};

use bevy::prelude::*;
use serde::{Deserialize, Deserializer};
use serde_bytes::ByteBuf;

/// One entity's true state.
#[derive(Clone, Copy)]
pub struct Body {
    pub index: usize,
    pub x_cm: u32,
    pub y_cm: u32,
    pub z_cm: u16,
    pub yaw: u16,
    pub health: u8,
    pub state: u8,
    pub model: u16,
}

#[derive(Deserialize)]
pub struct Tick {
    pub playing: bool,
    pub measuring: bool,
    #[serde(deserialize_with = "rows")]
    pub changes: Vec<Body>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Replay {
    pub players: usize,
    pub range_cm: u32,
    pub checked: Vec<usize>,
    #[serde(deserialize_with = "rows")]
    pub bodies: Vec<Body>,
    pub ticks: Vec<Tick>,
}

impl Replay {
    /// Leaves out the ticks in which Ambit's clients joined.
    pub fn read(path: &Path) -> Result<Self> {
        let mut replay: Self = rmp_serde::from_slice(&fs::read(path)?)?;
        replay.ticks.retain(|tick| tick.playing);
        Ok(replay)
    }
}

fn rows<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Body>, D::Error> {
    let bytes = ByteBuf::deserialize(deserializer)?;
    let numbers: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
    let body = |&[index, x_cm, y_cm, z_cm, yaw, health, state, model]: &[u32; 8]| Body {
        index: index as usize,
        x_cm,
        y_cm,
        z_cm: z_cm as u16,
        yaw: yaw as u16,
        health: health as u8,
        state: state as u8,
        model: model as u16,
    };
    Ok(numbers.as_chunks().0.iter().map(body).collect())
}
