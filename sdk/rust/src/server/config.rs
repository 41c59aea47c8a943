//! A server's settings. Ambit's page on configuration has each one's range and default.

use std::path::{Path, PathBuf};

use crate::ffi::{FromC, Handle};
use crate::{Result, Schema, UpAxis, Vec3, sys};

c_both_ways! {
    /// The rules of a world. Start from `Default::default()`.
    pub struct ServerConfig: ambit_server_config(size, ambit_server_config_default) {
        /// Ticks a second.
        tick_rate: u32,
        /// Players at one time.
        max_players: u32,
        /// Entities at one time, players included.
        max_entities: u32,
        /// The class of the entity that each client gets.
        player_class: String,
        /// Where a new player stands.
        spawn: Vec3,
        /// Which way is up.
        up_axis: UpAxis,
        /// How far a player sees.
        streaming_distance: f32,
        /// How much farther a streamed entity is kept, against flicker.
        streaming_margin: f32,
        /// How near a player must be to get an entity that goes to the nearest.
        migration_distance: f32,
        /// The most that one client streams. The nearest are kept.
        max_streamed_entities: u32,
        /// The same for other players.
        max_streaming_players: Option<u32>,
        /// The same for vehicles.
        max_streaming_vehicles: Option<u32>,
        /// The same for peds.
        max_streaming_peds: Option<u32>,
        /// The same for objects.
        max_streaming_objects: Option<u32>,
        /// Between searches for entities to stream in; 0 is every tick.
        streaming_interval_ms: u32,
        /// Between deciding owners.
        migration_interval_ms: u32,
        /// Between checking colshapes.
        colshape_interval_ms: u32,
        /// Each client's budget.
        client_bytes_per_second: u32,
        /// Without a new acknowledgement, before a connection counts as lost.
        client_timeout_ms: u32,
        /// From then, for which its player is kept.
        resume_timeout_ms: u32,
        /// Players from one address, those away included.
        players_per_address: u32,
        /// Each connection waits to be accepted or declined.
        connection_queue: bool,
        /// How long it may wait.
        connection_queue_timeout_ms: u32,
        /// The size of one event, call or answer from a client.
        client_event_bytes_max: u32,
        /// The same from the server.
        server_event_bytes_max: u32,
        /// One client's events, calls and metadata writes.
        client_events_per_second: u32,
        /// Unanswered calls from one client, and to one.
        pending_calls_max: u32,
        /// A client may write its player's stream-synced keys that start with `client:`.
        client_stream_synced_meta: bool,
        /// How far back lag compensation goes.
        rewind_max_ms: u32,
    }

    /// Where a server listens, and whom it admits. Start from `Default::default()`.
    pub struct ListenConfig: ambit_listen_config(size, ambit_listen_config_default) {
        /// An address or a name. Any but loopback needs `token_key_file` or `allow_guests`.
        host: String,
        /// The UDP port; 0 picks a free one.
        port: u16,
        /// The TCP port; without one, the next above `port`.
        http_port: Option<u16>,
        /// Where players reach the server from outside.
        public_url: Option<String>,
        /// Admit clients that have no token.
        allow_guests: bool,
        /// What tokens are checked with: a secret for HS256, else a PEM public key.
        token_key_file: Option<PathBuf>,
        /// `HS256`, `RS256` or `ES256`.
        token_algorithm: String,
        /// What a token's `aud` must be.
        token_audience: String,
        /// Where the server keeps its own key and its pin. Without it, each run has a new pin.
        state_dir: Option<PathBuf>,
        /// A PEM certificate chain. Without one, the server signs its own.
        certificate_file: Option<PathBuf>,
        /// That certificate's key.
        key_file: Option<PathBuf>,
        /// Other sites whose pages may connect.
        allowed_origins: Vec<String>,
        /// Addresses or ranges whose `X-Forwarded-For` is believed.
        trusted_proxies: Vec<String>,
        /// Admit clients that speak bunches.
        network_peer: bool,
        /// A folder that is served to anyone.
        public_dir: Option<PathBuf>,
        /// Serve the inspector and metrics.
        inspector: bool,
        /// Their address.
        inspector_host: String,
        /// Their port; without one, two above `port`.
        inspector_port: Option<u16>,
        /// How many threads share the work for each client and its socket; 1 to 256.
        threads: u32,
        /// With no `url`, the server is alone.
        cluster: ClusterConfig,
    }

    /// How a server joins others through NATS. Start from `Default::default()`.
    pub struct ClusterConfig: ambit_cluster_config(size, ambit_cluster_config_default) {
        /// Such as `nats://10.0.0.5:4222`.
        url: Option<String>,
        /// Starts the names of the cluster's subjects and buckets.
        prefix: String,
        /// Without one, the server goes by its address.
        server_name: Option<String>,
        /// Where clients reach its UDP port, if not at the host of `public_url`.
        address: Option<String>,
        /// How long it runs its matches without NATS.
        lease_ms: u32,
        /// How many NATS servers hold each bucket.
        replicas: u32,
        /// One kind of credentials, with `password_file`.
        user: Option<String>,
        /// That user's password.
        password_file: Option<PathBuf>,
        /// A second kind.
        token_file: Option<PathBuf>,
        /// A third: a `.creds` file.
        credentials_file: Option<PathBuf>,
        /// The authorities to trust in place of the system's.
        ca_file: Option<PathBuf>,
        /// A certificate to show.
        certificate_file: Option<PathBuf>,
        /// That certificate's key.
        key_file: Option<PathBuf>,
    }
}

/// What a folder's `server.toml` says, but for the resources, which only `ambit serve` runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The game's name.
    pub name: String,
    /// The classes of its `schema.toml`.
    pub schema: Schema,
    /// The rules of its world.
    pub server: ServerConfig,
    /// Where it listens.
    pub listen: ListenConfig,
    /// How far apart the game should put new players.
    pub spawn_spread: f32,
    /// How long the game may take to save when it is told to stop.
    pub shutdown_timeout_ms: u32,
}

impl Settings {
    /// Reads `server.toml` in this folder, and the schema that goes with it.
    pub fn load(dir: impl AsRef<Path>) -> Result<Self> {
        let dir = dir.as_ref();
        let handle = Handle::new(fetch!(ambit_settings_load(dir))?, sys::ambit_settings_destroy);
        let info: sys::ambit_settings_info =
            fetch!(ambit_settings_get_info(handle.raw.cast_const()))?;
        let descriptor: Vec<u8> = fetch!(ambit_schema_descriptor(info.schema))?;
        // SAFETY: the info lasts as long as the handle.
        unsafe {
            Ok(Self {
                name: FromC::from_c(info.name),
                schema: Schema::from_descriptor(&descriptor)?,
                server: FromC::from_c(info.server),
                listen: FromC::from_c(info.listen),
                spawn_spread: info.spawn_spread,
                shutdown_timeout_ms: info.shutdown_timeout_ms,
            })
        }
    }
}
