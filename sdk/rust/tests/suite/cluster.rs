//! Two servers on a real NATS.

use std::env;
use std::sync::mpsc;
use std::time::Instant;

use ambit::*;
use ambit_tests::PATIENCE;
use ambit_tests::game::{self, crate_};

use crate::hosting::dial;

#[test]
fn a_player_moves_to_another_server_with_what_it_carries() -> Result<()> {
    let url = env::var("AMBIT_NATS").expect("run under scripts/with-nats");
    let cluster = ClusterConfig { url: Some(url), ..Default::default() };
    let listen = ListenConfig { port: 0, inspector: false, cluster, ..Default::default() };
    let mut here = ServerHost::listen(game::schema(), &Default::default(), &listen)?;
    let mut there = ServerHost::listen(game::schema(), &Default::default(), &listen)?;
    let (database, saved) = mpsc::channel();
    here.set_removal_hook(move |server, it| database.send(server.get(it, crate_::LABEL)).unwrap());
    let mut client = dial(&here, &Default::default())?;

    let start = Instant::now();
    let mut far = None;
    let mut has_left = false;
    while !has_left || client.info().reconnects == 0 || client.entities().len() < 2 {
        assert!(start.elapsed() < PATIENCE, "it did not move: {:?}", client.info());
        here.wait_for_tick();
        here.tick();
        there.poll();
        there.tick();
        client.poll();
        client.tick();
        for event in there.take_events() {
            if let ServerEvent::MatchStart { name, .. } = event {
                far.get_or_insert(name);
            }
        }
        match (&far, here.players().first()) {
            (None, _) => drop(here.create_match()?),
            (Some(name), Some(&player)) if !has_left => {
                let chest = here.spawn(crate_::CLASS)?;
                here.set(chest, crate_::LABEL, "carried")?;
                here.attach(chest, player, [0.0; 3])?;
                let far = here.find_match(name)?;
                here.join_match(player, far)?;
                has_left = true;
            }
            _ => {}
        }
    }
    assert_eq!((here.players().len(), there.players().len()), (0, 1));
    assert_eq!(saved.try_recv().unwrap()?, "carried");
    let labels = client.entities().into_iter().flat_map(|it| client.get(it, crate_::LABEL));
    assert_eq!(labels.collect::<Vec<_>>(), ["carried"]);
    Ok(())
}
