//! As play.cpp in memory, through the Rust crate. `scripts/sdk/rust play FOLDER SIZE...` runs it.

use std::time::{Duration, Instant};

use ambit::*;

const FRAMES_MAX: usize = 5000;
const SETTLING_FRAMES: usize = 3;
const ENTITIES_PER_GUEST: i64 = 100;
const OUT_OF_RANGE_CENTIMETRES: i64 = 100_000;
const FRAME_TIME: Duration = Duration::from_micros(1_000_000 / 120);
const SERVER: usize = 0;
const CLIENT: usize = 1;

fn place(centimetres: i64) -> [f32; 3] {
    [centimetres as f32 / 100.0, 0.0, 0.0]
}

#[derive(Default)]
struct Tally {
    heard: i64,
    total: i64,
}

impl Tally {
    fn hear(&mut self, value: i64) {
        self.heard += 1;
        self.total += value;
    }

    fn hear_place(&mut self, position: Vec3) {
        self.hear((position.x * 100.0).round() as i64);
    }

    fn hear_data(&mut self, value: &Data) {
        self.hear(value.as_int().expect("an integer"));
    }
}

struct Game {
    schema: Schema,
    server: ServerLoop,
    seats: Vec<(ClientLoop, ConnectionId)>,
    left: Vec<ConnectionId>,
    prop: ClassId,
    pos: Field<Vec3>,
    items: Collection<i64>,
    chest: Entity,
    now: Duration,
    size: i64,
    tally: Tally,
    clocks: [Duration; 2],
}

impl Game {
    fn timed<T>(&mut self, end: usize, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let result = work(self);
        self.clocks[end] += start.elapsed();
        result
    }

    fn join(&mut self) -> Result<()> {
        let client = ClientLoop::new(&self.schema, &Default::default())?;
        self.seats
            .push((client, self.server.connect(Dialect::Stream, self.now)?));
        Ok(())
    }

    fn leave(&mut self, guests: i64) -> Result<()> {
        let staying = self.seats.len() - guests as usize;
        self.left.extend(
            self.seats
                .drain(staying..)
                .map(|(_, connection)| connection),
        );
        Ok(())
    }

    fn hear_server(&mut self) -> Result<()> {
        for event in self.server.take_events() {
            match event {
                ServerEvent::PlayerConnect { .. } | ServerEvent::PlayerDisconnect { .. } => {
                    self.tally.hear(0)
                }
                ServerEvent::RemoteEvent { args, .. } => self.tally.hear_data(&args[0]),
                ServerEvent::Call { call, mut args, .. } => {
                    self.server.answer(call, args.swap_remove(0))?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn hear_client(&mut self, seat: usize) -> Result<()> {
        use ClientEvent::*;
        let (client, tally) = (&mut self.seats[seat].0, &mut self.tally);
        for event in client.take_events() {
            match event {
                StreamIn { class, .. } | StreamOut { class, .. } if class != self.prop => {}
                StreamIn { entity, .. } | FieldChange { entity, .. } => {
                    tally.hear_place(client.get(entity, self.pos)?)
                }
                StreamOut { .. } | OwnerChange { .. } | ItemRemove { .. } => tally.hear(0),
                ItemAdd { item, .. } | ItemChange { item, .. } => {
                    tally.hear(client.item(self.chest, self.items, item)?)
                }
                MetaChange {
                    value: Some(value), ..
                } => tally.hear_data(&value),
                CallResult { result, .. } => tally.hear_data(&result?),
                RemoteEvent { args, .. } => tally.hear_data(&args[0]),
                _ => {}
            }
        }
        Ok(())
    }

    fn run_frame(&mut self) -> Result<()> {
        self.now += FRAME_TIME;
        let now = self.now;
        while let Some(left) = self.left.pop() {
            self.timed(SERVER, |it| {
                it.server
                    .disconnect(left, &Error::new(ErrorKind::Closed, "left"))
            })?;
        }
        for seat in 0..self.seats.len() {
            let sent = self.timed(CLIENT, |it| it.seats[seat].0.update(now))?;
            self.timed(SERVER, |it| {
                let from = it.seats[seat].1;
                sent.iter()
                    .try_for_each(|one| it.server.receive(from, one.channel, &one.bytes, now))
            })?;
        }
        let output = self.timed(SERVER, |it| it.server.tick(now))?;
        for seat in 0..self.seats.len() {
            let to = Some(self.seats[seat].1);
            let own: Vec<_> = output
                .messages
                .iter()
                .filter(|one| one.connection == to)
                .collect();
            self.timed(CLIENT, |it| {
                for one in own {
                    it.seats[seat].0.receive(one.channel, &one.bytes, now)?;
                }
                it.hear_client(seat)
            })?;
        }
        self.timed(SERVER, Self::hear_server)
    }

    /// Gives the times until then.
    fn run_until(&mut self, count: i64) -> Result<[Duration; 2]> {
        for _ in 0..FRAMES_MAX {
            if self.tally.heard >= count {
                break;
            }
            self.run_frame()?;
        }
        let taken = self.clocks;
        (0..SETTLING_FRAMES).try_for_each(|_| self.run_frame())?;
        Ok(taken)
    }

    fn step(
        &mut self,
        name: &str,
        end: usize,
        count: i64,
        total: i64,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        (self.tally, self.clocks) = Default::default();
        self.timed(end, work)?;
        let [server, client] = self.run_until(count)?.map(|time| time.as_nanos());
        assert_eq!(
            (self.tally.heard, self.tally.total),
            (count, total),
            "{name}"
        );
        println!("{name} {} {count} {server} {client}", self.size);
        Ok(())
    }

    fn on_server(
        &mut self,
        name: &str,
        total: i64,
        mut call: impl FnMut(&mut Server, &mut Tally, i64) -> Result<()>,
    ) -> Result<()> {
        self.step(name, SERVER, self.size, total, |it| {
            (0..it.size).try_for_each(|i| call(&mut it.server, &mut it.tally, i))
        })
    }

    fn on_client(
        &mut self,
        name: &str,
        total: i64,
        mut call: impl FnMut(&mut Client, &mut Tally, i64) -> Result<()>,
    ) -> Result<()> {
        self.step(name, CLIENT, self.size, total, |it| {
            (0..it.size).try_for_each(|i| call(&mut it.seats[0].0, &mut it.tally, i))
        })
    }

    fn play(&mut self, size: i64, drawn: &mut Vec<Transform>) -> Result<()> {
        self.size = size;
        let Self {
            prop,
            pos,
            items,
            chest,
            ..
        } = *self;
        let (sum, player) = (
            size * (size - 1) / 2,
            self.seats[0].0.player().expect("a player"),
        );
        let (mut props, mut ids) = (Vec::new(), Vec::new());
        self.on_server("spawn", sum, |server, _, i| {
            props.push(server.spawn(prop)?);
            server.set(props[i as usize], pos, place(i))
        })?;
        let at = |i: i64| props[i as usize];

        self.on_server("item-add", sum, |server, _, i| {
            server.add_item(chest, items, i).map(|id| ids.push(id))
        })?;
        self.on_server("item-change", sum + size, |server, _, i| {
            server.set_item(chest, items, ids[i as usize], i + 1)
        })?;
        self.on_server("item-remove", 0, |server, _, i| {
            server.remove_item(chest, items, ids[i as usize])
        })?;
        self.on_server("metadata", sum, |server, _, i| {
            server.set_meta(at(i), Meta::StreamSynced, "score", i)
        })?;
        self.on_server("event-down", sum, |server, _, i| {
            server.emit(player, "hit", &args![i, "head"], Delivery::Reliable)
        })?;
        self.on_client("event-up", sum, |client, _, i| {
            client.emit("hit", &args![i, "head"], Delivery::Reliable)
        })?;
        self.on_client("call", sum, |client, _, i| {
            client.call("ask", &args![i]).map(drop)
        })?;

        self.on_server("read", sum, |server, tally, i| {
            server.get(at(i), pos).map(|at| tally.hear_place(at))
        })?;
        self.on_client("read", sum, |client, tally, i| {
            client.get(at(i), pos).map(|at| tally.hear_place(at))
        })?;
        self.step("draw", CLIENT, size, sum, |it| {
            it.seats[0].0.transforms(drawn);
            for one in drawn.iter().filter(|one| one.class == prop) {
                it.tally.hear_place(one.position);
            }
            Ok(())
        })?;

        let before_move = Viewing {
            player,
            time: Duration::ZERO,
        };
        self.on_server("move", sum + size, |server, _, i| {
            server.set(at(i), pos, place(i + 1))
        })?;
        self.on_server("rewind", sum, |server, tally, i| {
            server
                .seen(before_move, at(i), pos)
                .map(|at| tally.hear_place(at))
        })?;
        self.on_server("teleport-out", 0, |server, _, i| {
            server.teleport(at(i), place(OUT_OF_RANGE_CENTIMETRES + i))
        })?;
        self.on_server("teleport-in", sum + 2 * size, |server, _, i| {
            server.teleport(at(i), place(i + 2))
        })?;
        let mut made = MatchId::default();
        self.step("match-out", SERVER, size, 0, |it| {
            made = it.server.create_match()?;
            it.server.join_match(player, made)
        })?;
        self.step("match-in", SERVER, size, sum + 2 * size, |it| {
            it.server.join_match(player, MatchId::default())?;
            it.server.destroy_match(made)
        })?;
        self.on_server("dimension-out", 0, |server, _, i| {
            server.set_dimension(at(i), i as i32 + 1)
        })?;
        self.on_server("dimension-in", sum + 2 * size, |server, _, i| {
            server.set_dimension(at(i), 0)
        })?;
        self.on_server("hand-over", 0, |server, _, i| {
            server.set_net_owner(at(i), player, false)
        })?;
        self.on_server("destroy", 0, |server, _, i| server.destroy(at(i)))?;

        let guests = size / ENTITIES_PER_GUEST;
        self.step("handshake", CLIENT, guests, 0, |it| {
            (0..guests).try_for_each(|_| it.join())
        })?;
        self.step("leave", CLIENT, guests, 0, |it| it.leave(guests))
    }
}

fn main() -> Result<()> {
    let mut given = std::env::args().skip(1);
    let Settings { schema, server, .. } = Settings::load(given.next().expect("a folder"))?;
    let mut server = ServerLoop::new(&schema, &server)?;
    let mut game = Game {
        prop: schema.class("prop")?,
        pos: schema.field("prop", "pos")?,
        items: schema.collection("chest", "items")?,
        chest: server.spawn(schema.class("chest")?)?,
        schema,
        server,
        seats: Vec::new(),
        left: Vec::new(),
        now: Duration::ZERO,
        size: 0,
        tally: Tally::default(),
        clocks: Default::default(),
    };
    game.join()?;
    game.run_until(1)?;
    let mut drawn = Vec::new();
    given.try_for_each(|size| game.play(size.parse().expect("a size"), &mut drawn))
}
