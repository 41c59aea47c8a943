//! Replicon leaves it to the game to say who sees what. This is the way that `ClientVisibility::set`
//! documents for distance, with a grid, and with a call only for what has entered or left a view.

use bevy::prelude::*;
use bevy_replicon::{
    prelude::*,
    server::visibility::{
        client_visibility::ClientVisibility, filters_mask::FilterBit, registry::FilterRegistry,
    },
    shared::replication::registry::ReplicationRegistry,
};

use crate::protocol::Pose;

const CELL_CM: u32 = 10_000;

/// On a client's entity.
#[derive(Component)]
struct View {
    player: Entity,
    members: Vec<Entity>,
}

#[derive(Resource)]
struct Interest {
    range_cm: u32,
    bit: FilterBit,
}

/// `clients` has the entity of each client; their players are the first of `actors`.
pub fn install(app: &mut App, range_cm: u32, clients: &[Entity], actors: &[Entity]) {
    let world = app.world_mut();
    let bit = world.resource_scope(|world, mut filters: Mut<FilterRegistry>| {
        world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
            filters.register_scope::<Entity>(world, &mut registry, ScopeLifetime::WhileVisible)
        })
    });
    for (&client, &player) in clients.iter().zip(actors) {
        let mut client = world.entity_mut(client);
        client.insert(View { player, members: Vec::new() });
        let mut visibility = client.get_mut::<ClientVisibility>().expect("it is authorized");
        for &actor in actors {
            visibility.set(actor, bit, false);
        }
    }
    app.insert_resource(Interest { range_cm, bit })
        .add_systems(PostUpdate, refresh_views.before(ServerSystems::Send));
}

/// Rows of cells, which grow to cover the world.
#[derive(Default)]
struct Grid(Vec<Vec<Vec<(Entity, Pose)>>>);

impl Grid {
    fn fill(&mut self, actors: impl Iterator<Item = (Entity, Pose)>) {
        self.0.iter_mut().flatten().for_each(Vec::clear);
        for (actor, pose) in actors {
            let row = slot(&mut self.0, pose.y_cm / CELL_CM);
            slot(row, pose.x_cm / CELL_CM).push((actor, pose));
        }
    }

    fn around(&self, centre: Pose, range_cm: u32) -> impl Iterator<Item = Entity> {
        cells_near(&self.0, centre.y_cm, range_cm)
            .flat_map(move |row| cells_near(row, centre.x_cm, range_cm))
            .flatten()
            .filter(move |(_, pose)| pose.is_within(range_cm, centre))
            .map(|&(actor, _)| actor)
    }
}

fn cells_near<T>(cells: &[T], centre_cm: u32, range_cm: u32) -> impl Iterator<Item = &T> {
    let first = centre_cm.saturating_sub(range_cm) / CELL_CM;
    let last = (centre_cm + range_cm) / CELL_CM;
    cells.iter().take(last as usize + 1).skip(first as usize)
}

fn slot<T: Default>(items: &mut Vec<T>, index: u32) -> &mut T {
    let index = index as usize;
    if index >= items.len() {
        items.resize_with(index + 1, T::default);
    }
    &mut items[index]
}

fn refresh_views(
    interest: Res<Interest>,
    actors: Query<(Entity, &Pose)>,
    mut clients: Query<(&mut View, &mut ClientVisibility)>,
    mut grid: Local<Grid>,
    mut found: Local<Vec<Entity>>,
    // By entity index: the members of the view in hand that have not been found again.
    mut missing: Local<Vec<bool>>,
) -> Result {
    grid.fill(actors.iter().map(|(actor, &pose)| (actor, pose)));
    for (mut view, mut visibility) in &mut clients {
        for member in &view.members {
            *slot(&mut missing, member.index_u32()) = true;
        }
        found.clear();
        grid.around(*actors.get(view.player)?.1, interest.range_cm).for_each(|actor| {
            if !std::mem::take(slot(&mut missing, actor.index_u32())) {
                visibility.set(actor, interest.bit, true);
            }
            found.push(actor);
        });
        for &member in &view.members {
            if std::mem::take(slot(&mut missing, member.index_u32())) {
                visibility.set(member, interest.bit, false);
            }
        }
        std::mem::swap(&mut view.members, &mut *found);
    }
    Ok(())
}
