//! What a server does, as its client sees it.

use std::time::Duration;

use ambit::*;
use ambit_tests::game::{self, car, crate_, marker, player, walker};
use ambit_tests::is_near;

use crate::generated::keywords::{self, type_};
use crate::pair::Pair;
use crate::{kind, snippets};

#[test]
fn records_and_collections_replicate() -> Result<()> {
    let mut pair = Pair::new(game::schema())?;
    let (entity, field) = (pair.server.spawn(crate_::CLASS)?, crate_::CONTENTS.id());
    let lock = crate_::Lock { shut: true, code: 1234 };
    pair.server.set(entity, crate_::LOCK, lock.clone())?;
    let rope = pair.server.add_item(entity, crate_::CONTENTS, "rope")?;
    let nail = pair.server.add_item(entity, crate_::CONTENTS, "nail")?;
    pair.settle()?;
    assert_eq!(pair.client.get(entity, crate_::LOCK)?, lock);
    let untyped = game::schema().field::<Vec<Value>>("crate", "lock")?;
    assert_eq!(pair.server.get(entity, untyped)?, [Value::Bool(true), Value::Int(1234)]);

    pair.server.set_item(entity, crate_::CONTENTS, rope, "knot")?;
    pair.server.remove_item(entity, crate_::CONTENTS, nail)?;
    pair.settle()?;
    pair.client_had(ClientEvent::ItemChange { entity, field, item: rope });
    pair.client_had(ClientEvent::ItemRemove { entity, field, item: nail });
    assert_eq!(pair.client.items(entity, crate_::CONTENTS)?, [rope]);
    assert_eq!(pair.client.item(entity, crate_::CONTENTS, rope)?, "knot");
    assert_eq!(kind(pair.server.item(entity, crate_::CONTENTS, nail)), ErrorKind::UnknownItem);
    Ok(())
}

#[test]
fn columns_skip_bad_rows_and_never_overrun() -> Result<()> {
    let mut pair = Pair::new(game::schema())?;
    let ids = [pair.server.spawn(walker::CLASS)?, Entity(999), pair.server.spawn(walker::CLASS)?];
    let places = [[1.0; 3].into(), [2.0; 3].into(), [3.0; 3].into()];
    let failure = pair.server.write_column(&ids, walker::POS, &places).unwrap_err();
    assert_eq!(failure.rows(), [(1, ErrorKind::UnknownEntity)]);
    pair.settle()?;

    let (ids, mut read) = ([ids[0], ids[2]], [Vec3::default(); 2]);
    pair.client.read_column(&ids, walker::POS, Reading::Interpolated, &mut read)?;
    assert_eq!(read, [places[0], places[2]]);

    let server = &pair.server;
    assert_eq!(kind(server.read_column(&ids, walker::POS, &mut read[..1])), ErrorKind::BadArgument);
    let (lie, mut floats) = (Field::<f32>::new(walker::ROT.id()), [7.0; 8]);
    assert_eq!(kind(server.read_column(&ids, lie, &mut floats[..2])), ErrorKind::BadArgument);
    assert_eq!(floats, [7.0; 8]);
    assert_eq!(kind(server.get(ids[0], lie)), ErrorKind::WrongType);
    Ok(())
}

#[test]
fn one_step_function_runs_on_both_ends() -> Result<()> {
    let mut pair = Pair::new(game::schema())?;
    let me = pair.player;
    let frames = |pair: &mut Pair, count| {
        for _ in 0..count {
            pair.tick()?;
            while let Some(mut step) = pair.client.next_step() {
                snippets::walk(&mut step)?;
            }
        }
        Ok(pair.client.info().corrections)
    };
    pair.stepping = Some(snippets::walk);
    let corrections = frames(&mut pair, 30)?;

    pair.client.set_input(player::input::MOVE, [0.0, 1.0, 0.0])?;
    frames(&mut pair, 1)?;
    assert!(pair.client.get(me, player::POS)?.y > 0.0);
    assert_eq!(pair.server.get(me, player::POS)?.y, 0.0);
    assert_eq!(frames(&mut pair, 60)?, corrections);
    assert!(pair.server.get(me, player::POS)?.y > 9.0);
    assert!(pair.server.traffic(Some(me))?.inputs_taken > 60);
    Ok(())
}

#[test]
fn metadata_reaches_its_readers() -> Result<()> {
    let mut pair = Pair::new(game::schema())?;
    let me = pair.player;
    pair.server.set_meta(None, Meta::Synced, "weather", "rain")?;
    pair.server.set_meta(me, Meta::Plain, "secret", 1)?;
    pair.server.set_meta_map(me, Meta::StreamSynced, &[("b", Data::Null), ("a", 2.into())])?;
    pair.settle()?;
    pair.client_had(ClientEvent::MetaChange {
        entity: None,
        kind: Meta::Synced,
        key: "weather".into(),
        value: Some("rain".into()),
        old_value: None,
    });
    assert_eq!(pair.client.meta_keys(me, Meta::StreamSynced)?, ["a", "b"]);
    assert_eq!(pair.client.meta(me, Meta::StreamSynced, "b")?, Some(Data::Null));
    assert_eq!(pair.client.meta(me, Meta::Plain, "secret")?, None);
    assert_eq!(kind(pair.client.set_meta(me, Meta::Synced, "rank", 1)), ErrorKind::NotAllowed);
    assert!(pair.server.delete_meta(me, Meta::Plain, "secret")?);
    assert!(!pair.server.delete_meta(me, Meta::Plain, "secret")?);
    Ok(())
}

#[test]
fn the_server_emits_and_calls() -> Result<()> {
    let mut pair = Pair::new(game::schema())?;
    let (player, delivery) = (pair.player, Delivery::Reliable);
    pair.server.emit(player, "one", &[], delivery)?;
    pair.server.emit_to(&[player], "some", &[], delivery)?;
    pair.server.emit_all("all", &[], delivery)?;
    pair.server.emit_streaming(player, "near", &[], delivery)?;
    let call = pair.server.call(player, "name", &args![1])?;
    pair.settle()?;
    for name in ["one", "some", "all", "near"] {
        pair.client_had(ClientEvent::RemoteEvent { name: name.into(), args: vec![], delivery });
    }
    let asked = pair.client_events.iter().find_map(|event| match event {
        ClientEvent::Call { call, args, .. } if *args == args![1] => Some(*call),
        _ => None,
    });
    pair.client.answer(asked.unwrap(), "ann")?;
    let slow = pair.server.call_within(player, "slow", &[], Duration::from_millis(100))?;
    pair.settle()?;
    let (name, result) = ("name".into(), Ok("ann".into()));
    pair.server_had(ServerEvent::CallResult { player, call, name, result });
    assert!(pair.server_events.iter().any(|event| matches!(event,
        ServerEvent::CallResult { call, result: Err(error), .. }
            if *call == slow && error.kind() == ErrorKind::TimedOut)));
    Ok(())
}

#[test]
fn seats_dimensions_and_matches_move_a_player() -> Result<()> {
    let mut pair = Pair::new(game::schema())?;
    let (player, vehicle, seat) = (pair.player, pair.server.spawn(car::CLASS)?, DRIVER_SEAT);
    let load = pair.server.spawn(crate_::CLASS)?;
    pair.server.set_into_vehicle(player, vehicle, seat)?;
    pair.server.attach(load, vehicle, [0.0, 0.0, 2.0])?;
    pair.settle()?;
    pair.server_had(ServerEvent::EnteredVehicle { occupant: player, vehicle, seat });
    pair.client_had(ClientEvent::EnteredVehicle { vehicle, seat });
    assert_eq!(pair.server.children(vehicle)?, [player, load]);
    assert_eq!(pair.client.occupant(vehicle, seat)?, Some(player));
    assert_eq!(pair.client.entity(load)?.parent, Some(vehicle));
    assert_eq!(pair.client.get(load, crate_::POS)?.z, 2.0);

    pair.server.set_dimension(vehicle, -3)?;
    pair.settle()?;
    pair.client_had(ClientEvent::LocalDimension { dimension: -3, old_dimension: 0 });

    let match_id = pair.server.open_match("duel", &5.into())?;
    assert_ne!(pair.server.create_match()?, pair.server.find_match("duel")?);
    pair.server.join_match(player, match_id)?;
    pair.server.emit_cluster("news", &[1.into()])?;
    pair.settle()?;
    let (name, settings) = ("duel".into(), 5.into());
    pair.server_had(ServerEvent::MatchStart { match_id, name, settings, is_restart: false });
    let (server, name, args) = ("".into(), "news".into(), vec![1.into()]);
    pair.server_had(ServerEvent::ClusterEvent { server, name, args });
    pair.server_had(ServerEvent::MatchChange { player, match_id });
    assert_eq!((pair.client.info().match_id, pair.client.entities()), (match_id, vec![player]));
    assert_eq!(pair.server.match_entities(match_id)?, [player]);
    Ok(())
}

#[test]
fn virtual_entities_and_viewpoints_stream() -> Result<()> {
    let mut pair = Pair::new(game::schema())?;
    let limits = GroupInfo { max_entities_in_stream: 4, max_streaming_distance: 50.0 };
    let group = pair.server.create_group(Some(limits))?;
    assert_ne!(pair.server.create_group(None)?, group);
    let data = &[("icon", "flag".into())];
    let options = VirtualOptions { data, streaming_distance: Some(20.0), ..Default::default() };
    let entity = pair.server.create_virtual_entity(group, [900.0, 0.0, 0.0], options)?;
    pair.settle()?;
    assert!(!pair.server.is_streamed(pair.player, entity));

    pair.server.set_viewpoints(pair.player, &[Viewpoint::Point([890.0, 0.0, 0.0].into())])?;
    pair.settle()?;
    pair.client_had(ClientEvent::VirtualStreamIn { entity, class: marker::CLASS });
    assert_eq!(pair.client.streamed_members(Some(group))?, [entity]);
    assert_eq!(pair.client.group(group)?, limits);
    assert_eq!(pair.client.virtual_entity(entity)?.streaming_distance, 20.0);
    assert_eq!(pair.client.meta(entity, Meta::StreamSynced, "icon")?, Some("flag".into()));
    Ok(())
}

#[test]
fn queries_and_every_shape_find_an_entity() -> Result<()> {
    let mut pair = Pair::new(game::schema())?;
    let (entity, at) = (pair.server.spawn(car::CLASS)?, Vec3::from([10.0, 20.0, 30.0]));
    pair.server.teleport(entity, at)?;
    let cars = Scope { types: &[EntityType::Vehicle], ..Default::default() };
    assert_eq!(pair.server.entities_in_range(at, 1.0, Scope::default())?, [entity]);
    assert_eq!(pair.server.closest_entities([0.0; 3], 0.0, 1, Scope::default())?, [pair.player]);
    assert_eq!(pair.server.entities_in_dimension(cars)?, [entity]);

    let points = vec![[9.0, 19.0], [12.0, 19.0], [9.0, 22.0]];
    for shape in [
        Shape::Sphere { centre: at, radius: 1.0 },
        Shape::Cylinder { base: [10.0, 20.0, 25.0].into(), radius: 1.0, height: 6.0 },
        Shape::Circle { centre: [10.0, 20.0], radius: 1.0 },
        Shape::Rectangle { corner: [9.0, 19.0], opposite: [11.0, 21.0] },
        Shape::Cuboid { corner: [9.0, 19.0, 29.0].into(), opposite: [11.0, 21.0, 31.0].into() },
        Shape::Polygon { bottom: 29.0, top: 31.0, points },
    ] {
        let colshape = pair.server.create_colshape(&shape, cars)?;
        pair.settle()?;
        pair.server_had(ServerEvent::ColshapeEnter { entity, colshape });
        assert!(!pair.server.is_point_in(colshape, [13.0, 20.0, 30.0])?, "{shape:?}");
    }
    Ok(())
}

#[test]
fn a_ray_hits_what_the_client_drew() -> Result<()> {
    let mut pair = Pair::new(keywords::schema())?;
    let target = pair.server.spawn(type_::CLASS)?;
    pair.server.set(target, type_::POS, [10.0, 0.0, 0.0])?;
    pair.settle()?;
    let viewing = Viewing { player: pair.player, time: pair.client.info().render_time };
    pair.server.set(target, type_::POS, [10.0, 5.0, 0.0])?;
    pair.tick()?;

    assert!(is_near(pair.server.seen(viewing, target, type_::POS)?, [10.0, 0.0, 0.0]));
    assert_eq!(pair.server.seen_in_range(viewing, [10.0, -1.5, 0.0], 1.0, &[])?, [target]);
    let hits = pair.server.raycast(viewing, [0.0; 3], [1.0, 0.0, 0.0], 50.0, &[])?;
    assert_eq!(hits, [Hit { entity: target, distance: 9.0, point: [9.0, 0.0, 0.0].into() }]);
    Ok(())
}

#[test]
fn a_custom_field_is_shown_on_request() -> Result<()> {
    let mut pair = Pair::new(keywords::schema())?;
    let entity = pair.server.spawn(type_::CLASS)?;
    pair.server.set(entity, type_::MAX_AMMO, 9)?;
    pair.server.set_visible(entity, type_::MAX_AMMO, true)?;
    for (visible, seen) in [(Some(false), 0), (None, 9), (Some(true), 9)] {
        pair.server.set_visible_to(entity, type_::MAX_AMMO, pair.player, visible)?;
        pair.settle()?;
        assert_eq!(pair.client.get(entity, type_::MAX_AMMO)?, seen);
    }
    Ok(())
}

#[test]
fn references_are_saved_under_the_games_keys() -> Result<()> {
    let mut server = ServerLoop::new(game::schema(), &Default::default())?;
    let (chest, old, new) =
        (server.spawn(crate_::CLASS)?, server.spawn(car::CLASS)?, server.spawn(car::CLASS)?);
    server.set(old, car::DRIVER, "ann")?;
    server.set(chest, crate_::FINDER, old)?;
    let saved = server.export_entity(chest, |it| server.get(it, car::DRIVER).ok().into())?;

    let mut find = |key: Data| (key.as_text() == Some("ann")).then_some(new);
    let options = ImportOptions { entity_of: Some(&mut find), ..Default::default() };
    server.import_entity(chest, &saved, options)?;
    assert_eq!(server.get(chest, crate_::FINDER)?, Some(new));
    assert_eq!(kind(server.import_entity(old, &saved, Default::default())), ErrorKind::WrongType);
    Ok(())
}

#[test]
fn a_config_goes_both_ways() -> Result<()> {
    let mut config = ServerConfig { up_axis: UpAxis::Y, ..Default::default() };
    let mut server = ServerLoop::new(game::schema(), &config)?;
    (config.streaming_distance, config.max_streaming_peds) = (50.0, Some(3));
    server.reconfigure(&config)?;
    assert_eq!(server.config(), config);
    assert_eq!(kind(server.tick(Duration::MAX)), ErrorKind::OutOfRange);
    Ok(())
}

#[test]
fn vectors_convert_with_mint() {
    let vector: mint::Vector3<f32> = Vec3 { x: 1.0, y: 2.0, z: 3.0 }.into();
    assert_eq!((vector.x, vector.y, vector.z), (1.0, 2.0, 3.0));
    assert_eq!(Quat::from(mint::Quaternion { v: vector, s: 4.0 }), [1.0, 2.0, 3.0, 4.0].into());
}

#[test]
fn a_printed_config_has_no_token() {
    let config = ClientConfig { token: Some("a.b.c".into()), ..Default::default() };
    let printed = format!("{config:?}");
    assert!(printed.contains("reconnect_time") && !printed.contains("a.b.c"), "{printed}");
}
