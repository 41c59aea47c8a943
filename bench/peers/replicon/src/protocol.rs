//! What both ends share. A component is sent whole, so the fields are grouped by how often they
//! change, and postcard writes each integer in as few bytes as it needs.

use std::time::Duration;

use bevy::{prelude::*, state::app::StatesPlugin, time::TimeUpdateStrategy};
use bevy_replicon::{bytes::Bytes, prelude::*};
use serde::{Deserialize, Serialize};

use crate::replay::Body;

/// A channel, and what was sent on it.
pub type Packet = (usize, Bytes);

#[derive(Component, Serialize, Deserialize, Clone, Copy, PartialEq)]
pub struct Pose {
    pub x_cm: u32,
    pub y_cm: u32,
    yaw: u16,
}

#[derive(Component, Serialize, Deserialize, PartialEq)]
pub struct Condition {
    health: u8,
    state: u8,
}

/// No scenario changes a height, so that too is sent only once.
#[derive(Component, Serialize, Deserialize, PartialEq)]
pub struct Identity {
    z_cm: u16,
    model: u16,
    pub name: String,
}

impl Body {
    pub fn pose(&self) -> Pose {
        Pose { x_cm: self.x_cm, y_cm: self.y_cm, yaw: self.yaw }
    }

    pub fn condition(&self) -> Condition {
        Condition { health: self.health, state: self.state }
    }

    pub fn identity(&self) -> Identity {
        Identity { z_cm: self.z_cm, model: self.model, name: format!("ent_{:08}", self.index) }
    }
}

impl Pose {
    pub fn is_within(self, range_cm: u32, other: Self) -> bool {
        let squared = |length: u32| u64::from(length).pow(2);
        squared(self.x_cm.abs_diff(other.x_cm)) + squared(self.y_cm.abs_diff(other.y_cm))
            <= squared(range_cm)
    }
}

/// An app on one thread, for which each update is a tick.
pub fn new_app() -> App {
    let replicon = RepliconPlugins
        .set(RepliconSharedPlugin { auth_method: AuthMethod::None })
        .set(ServerPlugin::new(PostUpdate));
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, replicon))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 30))
        .replicate::<Pose>()
        .replicate::<Condition>()
        .replicate_once::<Identity>()
        .finish();
    app
}
