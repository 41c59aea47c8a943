//! The server: its entities here, and the rest of its calls by subject beside them.

mod config;
mod event;
mod hooks;
mod host;
mod players;
mod saving;
mod spatial;

pub use config::{ClusterConfig, ListenConfig, ServerConfig, Settings};
pub use event::ServerEvent;
pub use hooks::ProposedChange;
pub use host::{Closing, Dialect, HostInfo, Link, Output, Peer, ServerHost, ServerLoop, Transport};
pub use players::Traffic;
pub use saving::ImportOptions;
pub use spatial::{EntityTypes, Hit, Scope, Shape, Viewpoint, VirtualOptions};

use crate::data::pack_map;
use crate::ends::with_column;
use crate::ffi::{Certain, by_address};
use crate::step::End;
use crate::value::{typed, typed_members};
use crate::*;

/// The true world. A [`ServerHost`] or a [`ServerLoop`] has one, and derefs to it. Clients see
/// changes as they stand at the next tick, and each is known by the id of its player.
///
/// Like `str`, it is only ever borrowed. So a hook cannot carry off the server that it is lent:
///
/// ```compile_fail,E0277
/// fn steal(lent: &mut ambit::Server, other: &mut ambit::Server) {
///     std::mem::swap(lent, other);
/// }
/// ```
#[derive(Debug)]
#[repr(transparent)]
pub struct Server([*mut sys::ambit_server]);

// SAFETY: a server is not tied to a thread.
unsafe impl Send for Server {}

impl Server {
    fn at(handle: *mut *mut sys::ambit_server) -> *mut Self {
        std::ptr::slice_from_raw_parts_mut(handle, 1) as *mut Self
    }

    fn raw(&self) -> *mut sys::ambit_server {
        self.0[0]
    }

    /// Its settings as they stand.
    pub fn config(&self) -> ServerConfig {
        fetch!(ambit_server_get_config(self.raw())).certain()
    }

    /// Changes the distances, the caps and the intervals. Any other setting must stay as it is.
    pub fn reconfigure(&mut self, config: &ServerConfig) -> Result<()> {
        call!(ambit_server_reconfigure(self.raw(), by_address(config)))
    }

    /// Takes every unread event, oldest first. Take them before each tick, and none is lost.
    pub fn take_events(&mut self) -> Vec<ServerEvent> {
        fetch!(ambit_server_take_events(self.raw(), ServerEvent::KINDS)).certain()
    }

    /// The number of the last tick that was ended; 0 at first.
    pub fn last_tick(&self) -> u64 {
        fetch!(ambit_server_last_tick(self.raw())).certain()
    }

    /// The next player's input for the coming tick. Take them all before each tick.
    pub fn next_step(&mut self) -> Option<Step<'_>> {
        let raw = fetch!(ambit_server_next_step(self.raw())).certain();
        // SAFETY: the step borrows `self`.
        unsafe { Step::open(End::Server(self.raw()), raw) }
    }

    /// Makes an entity in match 0.
    pub fn spawn(&mut self, class: ClassId) -> Result<Entity> {
        self.spawn_in(class, MatchId::default())
    }

    /// Makes an entity in any match.
    pub fn spawn_in(&mut self, class: ClassId, match_id: MatchId) -> Result<Entity> {
        fetch!(ambit_server_spawn(self.raw(), class, match_id))
    }

    /// Destroys any entity but a player; for that, see [`Server::kick`].
    pub fn destroy(&mut self, entity: Entity) -> Result<()> {
        call!(ambit_server_destroy_entity(self.raw(), entity))
    }

    /// False for a stale id.
    pub fn exists(&self, entity: Entity) -> bool {
        fetch!(ambit_server_exists(self.raw(), entity)).unwrap_or(false)
    }

    /// Players included.
    pub fn entity_count(&self) -> usize {
        fetch!(ambit_server_entity_count(self.raw())).certain()
    }

    /// Sets the position, and tells clients not to interpolate across the move.
    pub fn teleport(&mut self, entity: Entity, position: impl Into<Vec3>) -> Result<()> {
        let position: Vec3 = position.into();
        call!(ambit_server_teleport(self.raw(), entity, position))
    }

    /// Exactly what was last written, not the quantised value that clients get.
    pub fn get<T: Content>(&self, entity: Entity, field: Field<T>) -> Result<T> {
        if T::IS_RECORD {
            typed_members(fetch!(ambit_server_get_values(self.raw(), entity, field.id()))?)
        } else {
            typed(fetch!(ambit_server_get(self.raw(), entity, field.id()))?)
        }
    }

    /// Reads one field of many entities. A row that fails is left alone; see [`Error::rows`].
    pub fn read_column<T: Cell>(
        &self,
        entities: &[Entity],
        field: Field<T>,
        values: &mut [T],
    ) -> Result<()> {
        with_column(entities, values, |column, statuses| {
            call!(ambit_server_read_column(self.raw(), entities, field.id(), column, statuses))
        })
    }

    methods_of_both_ends! {
        ambit_server_entity, ambit_server_occupant, ambit_server_virtual_entity, ambit_server_group,
        ambit_server_set, ambit_server_set_values, ambit_server_write_column,
        ambit_server_items, ambit_server_item, ambit_server_add_item, ambit_server_set_item,
        ambit_server_remove_item, ambit_server_meta, ambit_server_meta_keys, ambit_server_set_meta,
        ambit_server_set_meta_map, ambit_server_delete_meta, ambit_server_answer,
        ambit_server_reject,
    }
}

/// # Conditions
impl Server {
    /// Says that the entity's owner predicts it.
    pub fn set_autonomous(&mut self, entity: Entity, autonomous: bool) -> Result<()> {
        call!(ambit_server_set_autonomous(self.raw(), entity, autonomous))
    }

    /// Shows a [`Condition::Custom`] field of this entity to everyone, or hides it again.
    pub fn set_visible(
        &mut self,
        entity: Entity,
        field: impl Into<FieldId>,
        visible: bool,
    ) -> Result<()> {
        let field: FieldId = field.into();
        call!(ambit_server_set_visible(self.raw(), entity, field, visible))
    }

    /// Overrules that for one player. `None` removes the exception.
    pub fn set_visible_to(
        &mut self,
        entity: Entity,
        field: impl Into<FieldId>,
        player: Entity,
        visible: Option<bool>,
    ) -> Result<()> {
        let field: FieldId = field.into();
        let visibility = match visible {
            Some(true) => sys::AMBIT_SHOWN,
            Some(false) => sys::AMBIT_HIDDEN,
            None => sys::AMBIT_AS_FOR_EVERYONE,
        };
        call!(ambit_server_set_visible_to(self.raw(), entity, field, player, visibility))
    }
}

/// # Matches
impl Server {
    /// Makes an empty world, with its own dimensions.
    pub fn create_match(&mut self) -> Result<MatchId> {
        fetch!(ambit_server_create_match(self.raw()))
    }

    /// The same with a name, by which every server of a cluster knows it, and settings for the one
    /// that runs it. If a match has that name already, it gives that one.
    pub fn open_match(&mut self, name: &str, settings: &Data) -> Result<MatchId> {
        let settings = settings.to_msgpack()?;
        fetch!(ambit_server_open_match(self.raw(), name, settings))
    }

    /// The match with that name.
    pub fn find_match(&self, name: &str) -> Result<MatchId> {
        fetch!(ambit_server_find_match(self.raw(), name))
    }

    /// Sends its players back to match 0, and destroys the rest.
    pub fn destroy_match(&mut self, match_id: MatchId) -> Result<()> {
        call!(ambit_server_destroy_match(self.raw(), match_id))
    }

    /// Starts a move, which is done at its [`ServerEvent::MatchChange`]. To leave, join match 0.
    pub fn join_match(&mut self, player: Entity, match_id: MatchId) -> Result<()> {
        call!(ambit_server_join_match(self.raw(), player, match_id))
    }

    /// Players included, in no set order.
    pub fn match_entities(&self, match_id: MatchId) -> Result<Vec<Entity>> {
        fetch!(ambit_server_match_entities(self.raw(), match_id))
    }
}

/// # Owners, seats and attachments
impl Server {
    /// Lets `player` write the entity's client-owned fields; `None` takes that back. An entity of
    /// [`Ownership::Nearest`] goes on migrating unless `pin` is set.
    pub fn set_net_owner(
        &mut self,
        entity: Entity,
        player: impl Into<Option<Entity>>,
        pin: bool,
    ) -> Result<()> {
        let player: Option<Entity> = player.into();
        call!(ambit_server_set_net_owner(self.raw(), entity, player, pin))
    }

    /// Undoes that. With `disable_migration`, it has no owner until one of these two calls.
    pub fn reset_net_owner(&mut self, entity: Entity, disable_migration: bool) -> Result<()> {
        call!(ambit_server_reset_net_owner(self.raw(), entity, disable_migration))
    }

    /// Such a player owns only what it drives or is pinned to.
    pub fn set_net_ownership_disabled(&mut self, player: Entity, disabled: bool) -> Result<()> {
        call!(ambit_server_set_net_ownership_disabled(self.raw(), player, disabled))
    }

    /// Takes the occupant from any other seat or parent.
    pub fn set_into_vehicle(&mut self, occupant: Entity, vehicle: Entity, seat: u32) -> Result<()> {
        call!(ambit_server_set_into_vehicle(self.raw(), occupant, vehicle, seat))
    }

    /// The child follows the parent at `offset`, which turns with it.
    pub fn attach(&mut self, child: Entity, parent: Entity, offset: impl Into<Vec3>) -> Result<()> {
        let offset: Vec3 = offset.into();
        call!(ambit_server_attach(self.raw(), child, parent, offset))
    }

    /// Takes it from its seat or its parent, and leaves it where it is.
    pub fn detach(&mut self, child: Entity) -> Result<()> {
        call!(ambit_server_detach(self.raw(), child))
    }

    /// Its occupants and attachments, in the order in which they came.
    pub fn children(&self, parent: Entity) -> Result<Vec<Entity>> {
        fetch!(ambit_server_children(self.raw(), parent))
    }
}
